#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "slotbench/analysis/study.hpp"
#include "slotbench/report/tables.hpp"

namespace slotbench::report {

enum class Theme { automatic, light, dark };

/// The author's choices. None of them changes a figure.
struct Look {
    std::string title;  ///< empty for the report's own
    Theme theme = Theme::automatic;
    std::size_t width_px = 0;   ///< of a chart's file; 0 for the default
    std::size_t height_px = 0;  ///< 0 for as much as it needs
    bool linear = false;
    bool bands = true;
    bool published = true;
    bool keeps_order = false;  ///< the groups are in the author's order, so bars are not ranked
    std::string benchmark;     ///< of the chart by date; empty for the main one
};

/// One page that needs no other file and no network. Like machines get a page of their health, and others one of their
/// slots. `study` is that of `records`, which has at least one run.
std::string html_report(const analysis::Records& records, const analysis::Study& study, const Look& look = {});

struct ChartFile {
    std::string name;
    std::string svg;
};

/// Standalone charts: the one named, the most telling if the name is empty, or every one for "all". Throws
/// Error(bad_input), with the names that there are, if the results do not give it.
std::vector<ChartFile> svg_charts(const analysis::Study& study, const std::string& name, const Look& look = {});

/// Findings, tables and machine facts, for a forum post.
std::string markdown_report(const analysis::Study& study, const Look& look = {});

std::string markdown_table(const Table& table);
std::string markdown_warnings(const Warnings& warnings);

/// The file of one `check`, and nothing else, gets a page and a post of its own.
bool is_one_check(const analysis::Records& records);
std::string check_html(const analysis::Records& records, const Look& look);
std::string check_markdown(const analysis::Records& records, const Look& look);

}  // namespace slotbench::report
