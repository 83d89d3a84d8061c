#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "../wording.hpp"
#include "report/charts/charts.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::report {
namespace {

constexpr double seconds_a_day = 86400;

/// Each GPU's headlines by their time, under the GPU's name.
using Readings = std::map<std::string, std::multimap<double, double>>;

std::vector<Series> series_of_each(const Readings& readings, const std::string& unit) {
    std::vector<Series> all;
    for (const auto& [gpu, values] : readings) {
        auto& series = all.emplace_back(Series{gpu, all.size(), false, all.size()});
        for (const auto& [time, value] : values) {
            series.points.push_back(
                {.x = time,
                 .y = value,
                 .tip = fmt::format("{}, {}: {} {}", gpu, date_text(time, true), format_value(value), unit)});
        }
    }
    return all;
}

Series median_by_day(const Readings& readings, const std::string& unit) {
    std::map<double, std::vector<double>> days;
    for (const auto& [gpu, values] : readings) {
        for (const auto& [time, value] : values) {
            days[seconds_a_day * std::floor(time / seconds_a_day)].push_back(value);
        }
    }
    Series series{fmt::format("median of {} GPUs", readings.size())};
    for (const auto& [day, values] : days) {
        const auto [low, high] = std::ranges::minmax(values);
        const double median = stats::median(values);
        series.points.push_back(
            {day, median, results::Interval{low, high},
             fmt::format("{}: median {} {}, from {} to {}, of {}", date_text(day, false), format_value(median), unit,
                         format_value(low), format_value(high), counted(values.size(), "run"))});
    }
    return series;
}

}  // namespace

Chart history_chart(Groups groups, const std::string& benchmark) {
    const auto name = benchmark.empty() ? std::string(analysis::main_benchmark) : benchmark;
    const auto traces = traces_of(groups, [&](const auto& figure) { return figure.key.name == name; });
    Readings readings;
    std::size_t left_out = 0;
    for (const auto& group : groups) {
        for (const auto& pool : group.pools) {
            for (const auto* run : pool.runs) {
                const auto& result = run->result;
                const auto* entry = result.measured(name);
                const auto time = analysis::time_of(result);
                if (entry == nullptr || !time || !result.device || traces.empty() ||
                    entry->unit != traces[0].figure->unit()) {
                    continue;
                }
                const auto value = analysis::usable_value(entry->headline.value_or(results::Point{}));
                if (!value || result.doubt(*entry) != nullptr) {
                    ++left_out;
                    continue;
                }
                const auto gpu = (groups.size() > 1 ? group.title + ": " : "") + analysis::slot_name(result);
                readings[marked(gpu + (result.device->address ? ", " + *result.device->address : ""), result)].emplace(
                    static_cast<double>(time->time_since_epoch().count()), *value);
            }
        }
    }
    double longest = 0;
    for (const auto& [gpu, values] : readings) {
        longest = std::max(longest, values.rbegin()->first - values.begin()->first);
    }
    if (longest == 0) {
        return {};
    }
    const auto& figure = *traces.front().figure;
    const bool is_fleet = readings.size() >= series_styles;
    Chart chart{
        "history", benchmark_title(name) + " by date",
        name + (is_fleet ? ". The band runs from each day's lowest run to its highest." : ". A point for each run.") +
            (left_out > 0 ? fmt::format(" Left out as unreliable: {}.", counted(left_out, "run")) : ""),
        longest >= seconds_a_day ? Prominence::detail : Prominence::on_request};
    chart.benchmarks = {name};
    chart.plot = CurvePlot{
        "date (UTC)",
        figure.unit() + "; " + which_is_better(figure),
        Scale::date,
        Scale::linear,
        false,
        is_fleet ? std::vector{median_by_day(readings, figure.unit())} : series_of_each(readings, figure.unit())};
    return chart;
}

}  // namespace slotbench::report
