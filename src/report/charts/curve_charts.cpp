#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "../wording.hpp"
#include "report/charts/charts.hpp"
#include "slotbench/analysis/findings.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/numbers.hpp"

namespace slotbench::report {
namespace {

using analysis::Figure;

/// Past the link's peak, more load moves less data, and a line through those points would double back.
void leave_saturation_off_the_line(Series& series) {
    double lowest_beyond = std::numeric_limits<double>::infinity();
    std::for_each(series.points.rbegin(), series.points.rend(), [&](auto& point) {
        point.off_the_line = point.y > 1.1 * lowest_beyond;
        lowest_beyond = std::min(lowest_beyond, point.y);
    });
}

/// A curve by buffer size is read by its plateaus, and one by message size by where it ends.
std::vector<Mark> marks_of(const Figure& figure, const std::vector<results::Point>& curve) {
    std::vector<Mark> marks;
    if (figure.spec().axis == results::Axis::buffer_size) {
        for (const auto& [first, last, value] : analysis::plateaus_of(curve)) {
            marks.push_back(
                {std::sqrt(static_cast<double>(first) * static_cast<double>(last)), value, format_value(value)});
        }
    } else if (figure.spec().axis == results::Axis::message_size && !figure.lower_is_better() && !curve.empty()) {
        const double value = curve.back().value.value_or(0);
        marks.push_back({analysis::position_of(curve.back()).value_or(0), value, format_value(value)});
    }
    return marks;
}

void add_link_limits(const std::vector<Trace>& traces, CurvePlot& plot, Chart& chart) {
    constexpr std::size_t most_limits = 3;
    for (const auto& trace : traces) {
        const auto link = analysis::ceiling_of(trace.pool->result());
        const auto use = trace.figure->spec().link_use;
        const double rate = link.gb_per_s().value_or(0) * (use == results::LinkUse::both_ways ? 2 : 1);
        if (rate > 0 && use != results::LinkUse::none && trace.figure->unit() == "GB/s" &&
            plot.limits.size() < most_limits && std::ranges::count(plot.limits, rate, &Mark::y) == 0) {
            plot.limits.push_back({0, rate, fmt::format("{} limit: {}", format_link(link), format_value(rate))});
        }
    }
    chart.caption += plot.limits.empty() ? "" : " A link's limit includes packet headers, so no copy reaches it.";
}

/// Of the newest run: bins differ from run to run, and cannot be added.
Series histogram_series(const Trace& trace) {
    const auto& entry = *trace.figure->entries.back();
    Series series{trace.label, trace.style, false, trace.dash};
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
    Series series{trace.label, trace.style, false, trace.dash};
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

/// What helps to read a curve: the same test in VRAM, or the published interconnects.
void add_references(const std::vector<Trace>& traces, const Look& look, CurvePlot& plot, Chart& chart) {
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
            chart.credit(*trace.pool, trace.figure->key.name);
        }
    };
    const auto is_of_first_gpu = [&](const Trace& trace) {
        return analysis::gpu_model(trace.pool->result()) == analysis::gpu_model(first.pool->result());
    };
    if (std::ranges::all_of(traces, is_of_first_gpu)) {
        add({first.pool, first.pool->find(results::spec_of(name).control), "VRAM, as the control", series_styles - 1});
    }
    if (look.published && std::ranges::none_of(traces, [](const Trace& trace) { return trace.figure->published; })) {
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
        for (auto& mark : series.marks) {
            mark.y /= 1000;
            mark.text = format_value(mark.y);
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
    plot.y_title = fmt::format("{}{}; {}", shorten_long_times(figure.unit(), plot),
                               plot.y_scale == Scale::linear ? "" : ", log scale", which_is_better(figure));
}

std::string curve_caption(const results::BenchmarkSpec& spec, const CurvePlot& plot, const Look& look) {
    bool intervals = false;
    bool ranges = false;
    bool cold = false;
    for (const auto& series : plot.series) {
        for (const auto& point : series.points) {
            (series.is_reference ? ranges : intervals) |= look.bands && point.interval;
            cold |= point.hollow;
        }
    }
    return fmt::format(
        "{}{}{}{}", spec.counts_cache_hits ? " Small buffers give cache hits, not link speed." : "",
        intervals ? " Bands are 95 % intervals." : "",
        ranges && spec.family == results::Family::net ? " A published band is the range that was given." : "",
        cold ? " Open markers were timed without warming the caches." : "");
}

/// Each slot keeps its colour, and each way of copying has its dashes. Of many slots only the first way is shown.
std::vector<Trace> family_traces(Groups groups, results::Family family) {
    constexpr std::size_t most_for_all_ways = 9;
    auto traces = traces_of(
        groups, [&](const Figure& figure) { return figure.spec().family == family && !figure.lower_is_better(); });
    std::set<int> ways;
    for (const auto& trace : traces) {
        ways.insert(trace.figure->spec().page_order);
    }
    const auto way_of = [&](const Trace& trace) {
        return static_cast<std::size_t>(std::distance(ways.begin(), ways.find(trace.figure->spec().page_order)));
    };
    const bool shows_all = traces.size() <= most_for_all_ways && (groups.size() == 1 || family == results::Family::net);
    std::erase_if(traces, [&](const Trace& trace) { return !shows_all && way_of(trace) > 0; });
    for (auto& trace : traces) {
        trace.label += ", " + trace.figure->key.name;
        trace.dash = shows_all ? way_of(trace) : trace.dash;
    }
    return traces;
}

}  // namespace

Series curve_series(const Trace& trace) {
    const auto curve = analysis::curve_of(*trace.figure);
    Series series{trace.label, trace.style, trace.figure->published, trace.dash, {}, marks_of(*trace.figure, curve)};
    // Two runs give an interval so wide that it would hide the curve. It stays in the tip.
    const bool has_band = trace.figure->independent_runs != 2;
    for (const auto& point : curve) {
        series.points.push_back(
            {analysis::position_of(point).value_or(0), point.value.value_or(0),
             point.range ? point.range
             : has_band  ? point.ci95
                         : std::nullopt,
             fmt::format("{} at {}: {}{}", trace.label, position_text(point), format_point(point, trace.figure->unit()),
                         point.cold == true ? ", cold" : ""),
             point.cold == true});
    }
    if (trace.figure->spec().axis == results::Axis::link_load) {
        leave_saturation_off_the_line(series);
    }
    return series;
}

std::vector<Series> series_from(const std::vector<Trace>& traces, const std::function<Series(const Trace&)>& make,
                                Chart& chart) {
    constexpr std::size_t most_series = 12;
    std::vector<Series> all;
    for (const auto& trace : traces) {
        auto series = make(trace);
        if (!series.points.empty() && all.size() == most_series) {
            chart.caption += fmt::format(" Only the first {} curves are shown.", most_series);
            break;
        }
        if (!series.points.empty()) {
            all.push_back(std::move(series));
            chart.credit(*trace.pool, trace.figure->key.name);
        }
    }
    return all;
}

Chart curve_chart(const std::vector<Trace>& traces, const Look& look) {
    const auto& first = *traces.front().figure;
    const auto& spec = results::spec_of(first.key.name);
    const bool is_main = !spec.control.empty() || spec.family == results::Family::net;
    Chart chart{first.key.name, benchmark_title(first.key.name), first.key.name + ".",
                is_main                                ? Prominence::main
                : spec.family == results::Family::none ? Prominence::detail
                                                       : Prominence::on_request};
    CurvePlot plot{.series = series_from(traces, curve_series, chart)};
    if (plot.empty()) {
        plot = {first.unit() + ", log scale", "% of all, log scale", Scale::logarithmic, Scale::logarithmic, true};
        plot.series = series_from(traces, histogram_series, chart);
        chart.caption += " A histogram of single events.";
    } else {
        add_references(traces, look, plot, chart);
        choose_axes(first, plot);
        chart.caption += curve_caption(spec, plot, look);
        add_link_limits(traces, plot, chart);
    }
    chart.plot = std::move(plot);
    return chart;
}

Chart transfers_chart(Groups groups, results::Family family, const std::string& family_name, const Look& look) {
    const auto traces = family_traces(groups, family);
    Chart chart{family_name + "s", family == results::Family::upload ? "Copies to the GPU" : "Copies from the GPU",
                "By the size of each copy.", Prominence::main};
    CurvePlot plot{.series = series_from(traces, curve_series, chart)};
    if (!plot.empty()) {
        choose_axes(*traces.front().figure, plot);
        chart.caption += curve_caption(traces.front().figure->spec(), plot, look);
        add_link_limits(traces, plot, chart);
    }
    chart.plot = std::move(plot);
    return chart;
}

Chart cpu_time_chart(Groups groups, results::Family family, const std::string& family_name) {
    const bool net = family == results::Family::net;
    const auto traces = family_traces(groups, family);
    Chart chart{"cpu-time-" + family_name, "CPU time of " + (net ? "host-to-host transfer" : family_name) + "s",
                net ? "Sender and receiver together." : "What moving the data takes from the CPU.",
                net ? Prominence::main : Prominence::detail};
    chart.plot = CurvePlot{.x_title = "message size",
                           .y_title = std::string(net ? "µs per KiB" : "s per GiB") + ", log scale; lower is better",
                           .series = series_from(traces, cpu_time_series, chart)};
    return chart;
}

}  // namespace slotbench::report
