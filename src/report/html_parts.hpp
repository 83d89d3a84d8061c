#pragma once

#include <string>
#include <string_view>

#include "report/charts/charts.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/tables.hpp"

// Pieces of the page. Each takes plain text and escapes it. See assets/page.css for the classes.

namespace slotbench::report {

std::string html_element(std::string_view tag, std::string_view classes, std::string_view text);

/// `markup` is not escaped. Nothing is made of nothing.
std::string html_wrapper(std::string_view tag, std::string_view classes, const std::string& markup);

/// Very long tables are cut, and say so.
std::string html_table(const Table& table);

/// A table that opens on a click.
std::string html_folded_table(Table table);

std::string html_findings(std::span<const Finding> findings);

enum class ChartWidth { full, half, third };

/// A full or half chart holds a second drawing for phones, where the first would be too small to read.
std::string html_chart(const Chart& chart, ChartWidth size);

/// The charts that have a place on the page, but for the lead, with the main ones first and larger.
std::string html_charts(const std::vector<Chart>& charts);

/// Every page has this hierarchy: the answer, the warnings, one lead picture, the contents, and then the detail.
struct Page {
    std::string topic;
    std::string title;
    std::string answer;
    results::Verdict verdict = results::Verdict::unknown;
    Warnings warnings;
    std::string lead_markup;
    std::vector<std::pair<std::string, std::string>> sections;  ///< a heading and its markup; empty ones are left out
    std::vector<std::string> credits;
};

/// A grid of machines by GPUs, the list to drain, and the main figures by date.
Page fleet_page(const analysis::Survey& survey, const analysis::Study& study, const Look& look);

std::string html_page(const Page& page, const Look& look);

}  // namespace slotbench::report
