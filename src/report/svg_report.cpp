#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/assets.hpp"
#include "report/charts/charts.hpp"
#include "report/escaping.hpp"
#include "slotbench/base/error.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/report/warnings.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

const Chart& chosen_chart(const std::vector<Chart>& charts, const std::optional<std::string>& name) {
    if (charts.empty()) {
        throw Error(ExitCode::bad_input, "these results hold no measured benchmark to draw. --format md says why.");
    }
    const auto found = name ? std::ranges::find(charts, *name, &Chart::name) : charts.begin();
    if (found != charts.end()) {
        return *found;
    }
    std::vector<std::string> names;
    std::ranges::transform(charts, std::back_inserter(names), &Chart::name);
    throw Error(ExitCode::bad_input,
                fmt::format("these results give no chart '{}'. Try {}.", name.value_or(""), fmt::join(names, ", ")));
}

/// A chart travels without the tables that would qualify it.
std::vector<std::string> caveat_lines(const analysis::Study& study) {
    constexpr std::size_t most_lines = 6;
    std::multimap<results::Severity, std::string, std::greater<>> by_severity;
    for (const auto& group : study) {
        for (const auto& warning : warnings_of(group)) {
            if (warning.severity > results::Severity::note) {
                const auto line = (study.size() > 1 ? group.title + ": " : "") + warning.message;
                by_severity.emplace(warning.severity, severity_word(warning.severity) + ": " + line);
            }
        }
    }
    std::vector<std::string> lines;
    std::ranges::transform(by_severity, std::back_inserter(lines), [](const auto& each) { return each.second; });
    if (lines.size() > most_lines) {
        lines.resize(most_lines);
        lines.back() = "There are more warnings; slotbench compare lists them.";
    }
    return lines;
}

}  // namespace

std::string svg_report(const analysis::Study& study, const std::optional<std::string>& chart_name) {
    constexpr double width = 820;
    constexpr double margin = 26;
    const auto charts = charts_of(study);
    const auto& chart = chosen_chart(charts, chart_name);
    const auto plot = chart.drawn(width - 2 * margin);

    Drawing sheet(width);
    double y = sheet.paragraph({margin, margin + 16}, "heading", chart.title, 20);
    y = sheet.paragraph({margin, y - 6}, "muted", chart.caption, 12);
    sheet.place(plot, {margin, y});
    y += plot.height + 18;
    auto credits = caveat_lines(study);
    credits.insert(credits.end(), chart.credits.begin(), chart.credits.end());
    credits.push_back((study.size() == 1 ? group_heading(study.front()) + ". " : "") + "Drawn by slotbench.");
    for (const auto& line : credits) {
        y = sheet.paragraph({margin, y}, "muted", line, 12);
    }
    // Its own background keeps it readable on a page of either colour.
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}">
<title>{2}</title>
<style>
{3}</style>
<rect x="0.5" y="0.5" width="{4:.0f}" height="{5:.0f}" rx="10" class="sheet"/>
{6}</svg>
)",
                       width, y + 4, escape_markup(chart.title), chart_css, width - 1, y + 3, sheet.body());
}

}  // namespace slotbench::report
