#include <fmt/format.h>

#include "report/charts/charts.hpp"
#include "slotbench/report/numbers.hpp"

// Charts of what the system counted while a curve was measured.

namespace slotbench::report {
namespace {

using Reading = std::function<std::optional<double>(const results::Point&)>;

/// The points of a trace's curve that have this reading.
Series counter_series(const Trace& trace, const Reading& read, std::string_view unit) {
    Series series{trace.label, trace.style, false, trace.dash};
    for (const auto& point : analysis::curve_of(*trace.figure)) {
        if (const auto value = read(point); value >= 0.0 && value < 1e15) {
            series.points.push_back({.x = analysis::position_of(point).value_or(0),
                                     .y = value.value_or(0),
                                     .tip = fmt::format("{} at {}: {} {}", trace.label, position_text(point),
                                                        format_value(value.value_or(0)), unit)});
        }
    }
    return series;
}

/// The benchmark's own curves above the counter's, for the traces that counted.
Chart counter_chart(Chart chart, std::vector<Trace> traces, const std::string& unit, const Reading& read) {
    const auto counted_series = [&](const Trace& trace) { return counter_series(trace, read, unit); };
    std::erase_if(traces, [&](const Trace& trace) { return counted_series(trace).points.empty(); });
    if (traces.empty()) {
        return chart;
    }
    const auto& first = *traces.front().figure;
    Chart uncaptioned;
    CurvePlot counter{.x_title = "buffer size",
                      .y_title = unit,
                      .y_scale = Scale::linear,
                      .series = series_from(traces, counted_series, uncaptioned)};
    for (auto& series : counter.series) {
        series.label.clear();
    }
    chart.plot = std::vector{CurvePlot{.y_title = fmt::format("{} in {}, log scale", first.key.name, first.unit()),
                                       .series = series_from(traces, curve_series, chart)},
                             std::move(counter)};
    return chart;
}

}  // namespace

Chart probe_rate_chart(Groups groups) {
    const auto traces = traces_of(groups, [](const analysis::Figure& figure) {
        return figure.spec().counts_cache_hits && figure.spec().link_use != results::LinkUse::none;
    });
    return counter_chart({"probe-rate", "Cache snoops while the GPU reads host memory",
                          "Even a read that the GPU's own cache answers may send the CPU a snoop (a coherence probe)."},
                         traces, "million snoops a second", [](const results::Point& point) {
                             return point.bytes_per_probe > 0.0 ? std::optional(1e3 * point.value.value_or(0) /
                                                                                point.bytes_per_probe.value_or(1))
                                                                : std::nullopt;
                         });
}

Chart page_faults_chart(Groups groups) {
    const auto traces = traces_of(groups, [](const auto& figure) { return figure.key.name == "cpu-vram-latency"; });
    return counter_chart({"page-faults", "The CPU's reads of VRAM, and its page faults",
                          "A step in latency where the faults rise may be the operating system's, and not the slot's."},
                         traces, "page faults", [](const results::Point& point) {
                             return point.page_faults ? std::optional(static_cast<double>(*point.page_faults))
                                                      : std::nullopt;
                         });
}

}  // namespace slotbench::report
