#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/published.hpp"
#include "slotbench/base/sizes.hpp"
#include "report/charts/charts.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

using analysis::Figure;

/// A figure, with the name and style that its slot or path has in every chart.
struct Trace {
    const analysis::Pool* pool;
    const Figure* figure;
    std::string label;
    std::size_t style;
};

template <class Test>
std::vector<Trace> traces_of(std::span<const Subject> subjects, Test wanted) {
    std::vector<Trace> traces;
    std::size_t first_style = 0;
    for (const auto& [pool, label] : subjects) {
        std::map<std::string, std::size_t> styles;
        for (const auto& figure : pool->figures) {
            const auto path = analysis::key_text({"", figure.key.path, figure.key.direction});
            const auto style = styles.try_emplace(path, first_style + styles.size()).first->second;
            if (wanted(figure) && (traces.empty() || figure.unit() == traces.front().figure->unit())) {
                const auto name = label.empty() && !path.empty() ? path.substr(1) : label + path;
                traces.push_back({pool, &figure, marked(name, pool->result()), style});
            }
        }
        first_style += styles.size();
    }
    return traces;
}

std::string position_text(const results::Point& point) {
    if (point.load_gb_per_s) {
        return format_value(*point.load_gb_per_s) + " GB/s of load";
    }
    return point.time_s ? format_value(*point.time_s) + " s" : format_size(point.size_bytes.value_or(0));
}

Series curve_series(const Trace& trace) {
    Series series{trace.label, trace.style, trace.figure->published};
    for (const auto& point : analysis::curve_of(*trace.figure)) {
        series.points.push_back(
            {analysis::position_of(point).value_or(0), point.value.value_or(0), point.range ? point.range : point.ci95,
             fmt::format("{} at {}: {}{}", trace.label, position_text(point), format_point(point, trace.figure->unit()),
                         point.cold == true ? ", cold" : ""),
             point.cold == true});
    }
    return series;
}

/// Of the newest run: bins differ from run to run, and cannot be added.
Series histogram_series(const Trace& trace) {
    const auto& entry = *trace.figure->entries.back();
    Series series{trace.label, trace.style};
    if (const auto& percentiles = entry.percentiles) {
        series.label +=
            fmt::format(": median {}, p99 {}", format_value(percentiles->p50), format_value(percentiles->p99));
    }
    double events = 0;
    for (const auto& bin : entry.histogram) {
        events += static_cast<double>(bin.count);
    }
    for (const auto& bin : entry.histogram) {
        if (bin.count > 0 && bin.low > 0 && bin.high > bin.low) {
            const double share = static_cast<double>(bin.count) / events;
            series.points.push_back(
                {.x = bin.low,
                 .y = 100 * share,
                 .tip = fmt::format("{}, {} to {} {}: {} ({})", trace.label, format_value(bin.low),
                                    format_value(bin.high), entry.unit, bin.count, format_percent(share)),
                 .x_end = bin.high});
        }
    }
    return series;
}

Series cpu_time_series(const Trace& trace) {
    Series series{trace.label, trace.style};
    for (const auto& point : analysis::curve_of(*trace.figure)) {
        const auto cost = point.net.value_or(results::NetCost{});
        const auto sender = cost.sender_cpu_us_per_kib;
        const auto receiver = cost.receiver_cpu_us_per_kib;
        const double time = sender && receiver ? *sender + *receiver : point.cpu_s_per_gib.value_or(0);
        const auto text = sender && receiver ? fmt::format("{} µs per KiB to send, {} to receive",
                                                           format_margin(*sender), format_margin(*receiver))
                                             : format_margin(time) + " s per GiB";
        if (time > 0 && time < 1e15 && point.size_bytes > 0U) {
            series.points.push_back({.x = static_cast<double>(point.size_bytes.value_or(1)),
                                     .y = time,
                                     .tip = fmt::format("{} at {}: {}", trace.label, position_text(point), text)});
        }
    }
    return series;
}

template <class Make>
std::vector<Series> series_from(const std::vector<Trace>& traces, Make make, Chart& chart) {
    std::vector<Series> all;
    for (const auto& trace : traces) {
        auto series = make(trace);
        if (!series.points.empty() && all.size() == series_styles) {
            chart.caption += fmt::format(" Only the first {} curves are shown.", series_styles);
            break;
        }
        if (!series.points.empty()) {
            all.push_back(std::move(series));
            chart.credit(*trace.pool);
        }
    }
    return all;
}

/// What helps to read a curve: the same test in VRAM, or the published interconnects.
void add_references(const std::vector<Trace>& traces, CurvePlot& plot, Chart& chart) {
    const auto& first = traces.front();
    const auto& name = first.figure->key.name;
    const auto add = [&](const Trace& trace) {
        if (trace.figure == nullptr) {
            return;
        }
        auto series = curve_series(trace);
        if (!series.points.empty() && trace.figure->unit() == first.figure->unit()) {
            series.is_reference = true;
            plot.series.push_back(std::move(series));
            chart.credit(*trace.pool);
        }
    };
    const auto is_of_first_gpu = [&](const Trace& trace) {
        return analysis::gpu_model(trace.pool->result()) == analysis::gpu_model(first.pool->result());
    };
    constexpr std::string_view prefix = "gpu-host-";
    if (name.starts_with(prefix) && std::ranges::all_of(traces, is_of_first_gpu)) {
        add({first.pool, first.pool->find("gpu-vram-" + name.substr(prefix.size())), "VRAM, as the control",
             series_styles - 1});
    }
    if (std::ranges::none_of(traces, [](const Trace& trace) { return trace.figure->published; })) {
        auto style = series_styles;
        for (const auto& group : analysis::published_study()) {
            if (const auto& pool = group.pools.front(); !pool.result().device) {
                add({&pool, pool.find(name), marked(group.title, pool.result()), --style});
            }
        }
    }
}

/// Returns the unit in which the curves then are.
std::string shorten_long_times(const std::string& unit, CurvePlot& plot) {
    constexpr double longest_in_ns = 1e5;
    const auto is_long = [](const Series& series) { return series.points.back().y > longest_in_ns; };
    if (unit != "ns" || std::ranges::none_of(plot.series, is_long)) {
        return unit;
    }
    for (auto& series : plot.series) {
        for (auto& point : series.points) {
            point.y /= 1000;
            if (point.interval) {
                point.interval = results::Interval{point.interval->front() / 1000, point.interval->back() / 1000};
            }
        }
    }
    return "µs";
}

void choose_axes(const std::vector<Trace>& traces, CurvePlot& plot) {
    const auto& name = traces.front().figure->key.name;
    plot.x_title = name.starts_with("gpu-") || name.starts_with("cpu-") ? "buffer size" : "message size";
    for (const auto& trace : traces) {
        for (const auto& point : trace.figure->entries.back()->points) {
            if (point.load_gb_per_s || point.time_s) {
                plot.x_title = point.load_gb_per_s ? "bandwidth drawn, GB/s" : "seconds";
                plot.x_scale = plot.y_scale = Scale::linear;
            }
        }
    }
    const auto& figure = *traces.front().figure;
    plot.y_title =
        fmt::format("{}{}; {} is better", shorten_long_times(figure.unit(), plot),
                    plot.y_scale == Scale::linear ? "" : ", log scale", figure.lower_is_better() ? "lower" : "higher");
}

std::string curve_caption(const std::string& benchmark, const CurvePlot& plot) {
    bool intervals = false;
    bool ranges = false;
    bool cold = false;
    for (const auto& series : plot.series) {
        for (const auto& point : series.points) {
            (series.is_reference ? ranges : intervals) |= point.interval.has_value();
            cold |= point.hollow;
        }
    }
    return fmt::format("{}{}{}{}",
                       is_cache_hit_rate(benchmark) ? " Small buffers give cache hits, not link speed." : "",
                       intervals ? " Bands are 95 % intervals." : "",
                       ranges && benchmark.starts_with("net-") ? " A published band is the range that was given." : "",
                       cold ? " Open markers were timed cold." : "");
}

}  // namespace

std::optional<Chart> benchmark_chart(std::span<const Subject> subjects, const std::string& benchmark) {
    const auto traces = traces_of(subjects, [&](const Figure& figure) { return figure.key.name == benchmark; });
    Chart chart{benchmark, benchmark_title(benchmark), benchmark + "."};
    CurvePlot plot{.series = series_from(traces, curve_series, chart)};
    if (!plot.series.empty()) {
        add_references(traces, plot, chart);
        choose_axes(traces, plot);
        chart.caption += curve_caption(benchmark, plot);
    } else if (auto histograms = series_from(traces, histogram_series, chart); !histograms.empty()) {
        plot = {traces.front().figure->unit() + ", log scale",
                "% of all, log scale",
                Scale::logarithmic,
                Scale::logarithmic,
                true,
                std::move(histograms)};
        chart.caption += " A histogram of single events.";
    } else {
        return std::nullopt;
    }
    chart.plot = std::move(plot);
    return chart;
}

std::optional<Chart> cpu_time_chart(std::span<const Subject> subjects, const std::string& family) {
    const bool net = family == "net";
    auto traces = traces_of(subjects, [&](const Figure& figure) {
        return figure.key.name.starts_with(family + "-") && !figure.lower_is_better();
    });
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const auto& name = traces[i].figure->key.name;
        traces[i].label =
            net || subjects.size() > 1 ? traces[i].label + ", " + name : marked(name, traces[i].pool->result());
        traces[i].style = i;
    }
    Chart chart{"cpu-time-" + family, net ? "CPU time of host-to-host transfers" : "CPU time of " + family + "s",
                net ? "Sender and receiver together." : "What moving the data takes from the CPU."};
    CurvePlot plot{.x_title = "message size",
                   .y_title = std::string(net ? "µs per KiB" : "s per GiB") + ", log scale; lower is better",
                   .series = series_from(traces, cpu_time_series, chart)};
    if (plot.series.empty()) {
        return std::nullopt;
    }
    chart.plot = std::move(plot);
    return chart;
}

}  // namespace slotbench::report
