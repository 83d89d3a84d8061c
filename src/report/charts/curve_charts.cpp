#include <fmt/format.h>

#include <algorithm>

#include "report/charts/charts.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

using analysis::Figure;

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
    if (std::ranges::all_of(traces, is_of_first_gpu)) {
        add({first.pool, first.pool->find(results::spec_of(name).control), "VRAM, as the control", series_styles - 1});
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

void choose_axes(const Figure& figure, CurvePlot& plot) {
    using enum results::Axis;
    const auto axis = results::spec_of(figure.key.name).axis;
    plot.x_title = axis == buffer_size    ? "buffer size"
                   : axis == message_size ? "message size"
                   : axis == link_load    ? "bandwidth drawn, GB/s"
                                          : "seconds";
    if (axis == link_load || axis == results::Axis::time) {
        plot.x_scale = plot.y_scale = Scale::linear;
    }
    plot.y_title =
        fmt::format("{}{}; {} is better", shorten_long_times(figure.unit(), plot),
                    plot.y_scale == Scale::linear ? "" : ", log scale", figure.lower_is_better() ? "lower" : "higher");
}

std::string curve_caption(const results::BenchmarkSpec& spec, const CurvePlot& plot) {
    bool intervals = false;
    bool ranges = false;
    bool cold = false;
    for (const auto& series : plot.series) {
        for (const auto& point : series.points) {
            (series.is_reference ? ranges : intervals) |= point.interval.has_value();
            cold |= point.hollow;
        }
    }
    return fmt::format(
        "{}{}{}{}", spec.counts_cache_hits ? " Small buffers give cache hits, not link speed." : "",
        intervals ? " Bands are 95 % intervals." : "",
        ranges && spec.family == results::Family::net ? " A published band is the range that was given." : "",
        cold ? " Open markers were timed cold." : "");
}

}  // namespace

Chart curve_chart(const std::vector<Trace>& traces) {
    const auto& first = *traces.front().figure;
    const auto& spec = results::spec_of(first.key.name);
    const bool is_main = !spec.control.empty() || spec.family == results::Family::net;
    Chart chart{first.key.name, benchmark_title(first.key.name), first.key.name + ".",
                is_main ? Prominence::main : Prominence::detail};
    CurvePlot plot{.series = series_from(traces, curve_series, chart)};
    if (plot.empty()) {
        plot = {first.unit() + ", log scale", "% of all, log scale", Scale::logarithmic, Scale::logarithmic, true};
        plot.series = series_from(traces, histogram_series, chart);
        chart.caption += " A histogram of single events.";
    } else {
        add_references(traces, plot, chart);
        choose_axes(first, plot);
        chart.caption += curve_caption(spec, plot);
    }
    chart.plot = std::move(plot);
    return chart;
}

Chart cpu_time_chart(Groups groups, results::Family family, const std::string& family_name) {
    const bool net = family == results::Family::net;
    auto traces = traces_of(groups, [&](const Figure& figure) {
        return results::spec_of(figure.key.name).family == family && !figure.lower_is_better();
    });
    for (std::size_t i = 0; i < traces.size(); ++i) {
        traces[i].label += ", " + traces[i].figure->key.name;
        traces[i].style = i;
    }
    Chart chart{"cpu-time-" + family_name, "CPU time of " + (net ? "host-to-host transfer" : family_name) + "s",
                net ? "Sender and receiver together." : "What moving the data takes from the CPU.",
                net ? Prominence::main : Prominence::detail};
    chart.plot = CurvePlot{.x_title = "message size",
                           .y_title = std::string(net ? "µs per KiB" : "s per GiB") + ", log scale; lower is better",
                           .series = series_from(traces, cpu_time_series, chart)};
    return chart;
}

}  // namespace slotbench::report
