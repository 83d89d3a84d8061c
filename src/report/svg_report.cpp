#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/published.hpp"
#include "slotbench/base/error.hpp"
#include "slotbench/report/assets.hpp"
#include "slotbench/report/charts.hpp"
#include "slotbench/report/escaping.hpp"
#include "slotbench/report/formats.hpp"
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

/// A chart travels without its page, so it must say itself whose figures it shows.
std::vector<std::string> chart_credits(const analysis::Study& study, const Chart& chart) {
    std::vector<std::string> lines;
    const auto drawn = chart.drawn(1e6).body();
    for (const auto* source : {&study, &analysis::published_study()}) {
        for (const auto& group : *source) {
            const auto& result = group.pools.front().result();
            const bool shown = source->size() == 1 || drawn.find(escape_markup(group.title)) != std::string::npos;
            if (result.citation && shown) {
                const auto gpu = analysis::gpu_model(result);
                auto line = fmt::format("Published figures{}: {}, {}.", gpu.empty() ? "" : " (" + gpu + ")",
                                        result.citation->author, result.citation->title);
                if (std::ranges::count(lines, line) == 0) {
                    lines.push_back(std::move(line));
                }
            }
        }
    }
    lines.push_back((study.size() == 1 ? group_heading(study.front()) + ". " : "") + "Drawn by slotbench.");
    return lines;
}

}  // namespace

std::string svg_report(const analysis::Study& study, const std::optional<std::string>& chart_name) {
    constexpr double width = 820;
    constexpr double margin = 26;
    const auto charts = charts_of(pointers_to(study));
    const auto& chart = chosen_chart(charts, chart_name);
    const auto plot = chart.drawn(width - 2 * margin);

    Drawing sheet(width);
    double y = sheet.paragraph({margin, margin + 16}, "heading", chart.title, 20);
    y = sheet.paragraph({margin, y - 6}, "muted", chart.caption, 12);
    sheet.place(plot, {margin, y});
    y += plot.height + 18;
    for (const auto& line : chart_credits(study, chart)) {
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
                       width, y + 4, escape_markup(chart.title), chart_css(), width - 1, y + 3, sheet.body());
}

}  // namespace slotbench::report
