#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "report/assets.hpp"
#include "report/charts/charts.hpp"
#include "report/escaping.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/base/error.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/report/warnings.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

/// A chart travels without the tables that would qualify it, so it carries the warnings and says what was measured.
std::vector<std::string> footnotes_of(const analysis::Study& study, const Chart& chart) {
    constexpr std::size_t most_footnotes = 6;
    std::vector<std::string> lines;
    const auto is_drawn = [&](const std::string& name) { return std::ranges::count(chart.benchmarks, name) > 0; };
    for (const auto& warning : warnings_of(study, is_drawn)) {
        if (warning.severity > results::Severity::note && lines.size() <= most_footnotes) {
            lines.push_back(lines.size() == most_footnotes ? "There are more warnings; slotbench compare lists them."
                                                           : severity_word(warning.severity) + ": " + warning.message);
        }
    }
    std::vector<std::string> gpus;
    for (const auto& group : study) {
        if (const auto gpu = analysis::gpu_model(group.pools.front().result());
            !gpu.empty() && gpus.size() < most_footnotes) {
            add_once(gpus, gpu);
        }
    }
    lines.push_back((study.size() == 1 ? group_heading(study.front()) + ". "
                     : gpus.empty()    ? ""
                                       : fmt::format("GPU: {}. ", fmt::join(gpus, ", "))) +
                    "Drawn by slotbench.");
    return lines;
}

Drawing sheet_of(const Chart& chart, const std::vector<std::string>& footnotes, double width, double extra_height) {
    const double margin = width < 500 ? 14 : 26;
    const auto plot = chart.drawn(width - 2 * margin, extra_height);
    Drawing sheet(width);
    double y = sheet.paragraph({margin, margin + 16}, "heading", chart.title, 22);
    y = sheet.paragraph({margin, y - 8}, "muted", chart.caption, 12);
    sheet.place(plot, {margin, y});
    y += plot.height + 18;
    for (const auto* lines : {&chart.credits, &footnotes}) {
        for (const auto& line : *lines) {
            y = sheet.paragraph({margin, y}, "muted", line, 12);
        }
    }
    sheet.height = std::ceil(y + 4);
    return sheet;
}

/// A large picture is a small layout magnified, so that its text grows with it. The layout widens until it fits the
/// shape that was asked for, and the plot takes up the height that is left.
Drawing sheet_to_size(const Chart& chart, const std::vector<std::string>& footnotes, const Look& look) {
    constexpr double usual_width = 820;
    constexpr double widest = 16 * usual_width;
    double width = look.width_px == 0 ? usual_width : std::min(static_cast<double>(look.width_px), usual_width);
    auto sheet = sheet_of(chart, footnotes, width, 0);
    if (look.height_px == 0) {
        return sheet;
    }
    const double shape = static_cast<double>(look.height_px) / static_cast<double>(look.width_px);
    while (sheet.height > width * shape && width < widest) {
        width += 20;
        sheet = sheet_of(chart, footnotes, width, 0);
    }
    const double height = std::max(sheet.height, width * shape);
    sheet = sheet_of(chart, footnotes, width, height - sheet.height);
    sheet.height = height;
    return sheet;
}

std::string svg_text(const Chart& chart, const Drawing& sheet, const Look& look) {
    const auto dark = look.theme == Theme::automatic
                          ? fmt::format("@media screen and (prefers-color-scheme: dark) {{\n{}}}\n", dark_chart_css)
                          : std::string(look.theme == Theme::dark ? dark_chart_css : "");
    const double width_px = look.width_px > 0 ? static_cast<double>(look.width_px) : sheet.width();
    const double height_px =
        look.height_px > 0 ? static_cast<double>(look.height_px) : sheet.height * width_px / sheet.width();
    // Its own background keeps it readable on a page of either colour.
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {2:.0f} {3:.1f}">
<title>{4}</title>
<style>
{5}{6}</style>
<rect width="100%" height="100%" class="sheet"/>
{7}</svg>
)",
                       width_px, height_px, sheet.width(), sheet.height, escape_markup(chart.title), chart_css, dark,
                       sheet.body());
}

bool needs_curves(const std::string& chart) {
    return chart == "uploads" || chart == "downloads" || chart == "cpu-time-upload" || chart == "cpu-time-download" ||
           chart == "probe-rate" || chart == "page-faults";
}

bool has_quick_run(const analysis::Study& study) {
    return std::ranges::any_of(study, [](const analysis::Group& group) {
        return std::ranges::any_of(group.pools, [](const analysis::Pool& pool) { return pool.result().options.quick; });
    });
}

}  // namespace

std::vector<ChartFile> svg_charts(const analysis::Study& study, const std::string& name, const Look& look) {
    auto charts = charts_of(study, look);
    if (charts.empty()) {
        throw Error(ExitCode::bad_input, "these results hold no measured benchmark to draw. --format md says why.");
    }
    std::vector<ChartFile> files;
    std::vector<std::string> names;
    for (auto& chart : charts) {
        names.push_back(chart.name);
        if (name == "all" || (files.empty() && (name.empty() || name == chart.name))) {
            if (!look.title.empty()) {
                chart.title = name == "all" ? look.title + ": " + chart.title : look.title;
            }
            files.push_back(
                {chart.name, svg_text(chart, sheet_to_size(chart, footnotes_of(study, chart), look), look)});
        }
    }
    if (files.empty()) {
        const auto* cause = needs_curves(name) && has_quick_run(study)
                                ? " It is drawn from curves, which `run --quick` and `check` leave out."
                                : "";
        throw Error(ExitCode::bad_input,
                    fmt::format("these results give no chart '{}'.{} Try {}.", name, cause, fmt::join(names, ", ")));
    }
    return files;
}

}  // namespace slotbench::report
