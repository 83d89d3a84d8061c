#pragma once

#include <optional>
#include <span>
#include <string>

#include "slotbench/analysis/study.hpp"

namespace slotbench::report {

/// One page that needs no other file and no network. `study` is that of `runs`, of which there is at least one.
std::string html_report(std::span<const analysis::Run> runs, const analysis::Study& study);

/// One standalone chart: the one named, or else the most telling. Throws Error(bad_input), with the names that there
/// are, if the results do not give it.
std::string svg_report(const analysis::Study& study, const std::optional<std::string>& chart_name);

/// Findings, tables and machine facts, for a forum post.
std::string markdown_report(const analysis::Study& study);

}  // namespace slotbench::report
