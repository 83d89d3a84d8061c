#include "slotbench/report/screens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/sparkline.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/tables.hpp"

namespace slotbench::report {
namespace {

using results::Benchmark;
using results::Point;

std::string run_heading(const results::Result& result) {
    std::vector<Row> rows{{"Platform", result.platform.name}};
    if (result.device) {
        const auto address = result.device->address ? " at " + *result.device->address : "";
        rows.push_back(
            {"GPU", result.device->name + address + ", " + result.device->driver.value_or("unknown driver")});
    }
    if (result.slot && result.device && result.device->crosses_pcie) {
        const auto& slot = *result.slot;
        rows.push_back({"Slot", fmt::format("{}: {}, link {} under load", slot.label,
                                            slot.route.empty() ? std::string(results::name_of(slot.attachment))
                                                               : fmt::format("{}", fmt::join(slot.route, " > ")),
                                            results::format_link(slot.link.load))});
    }
    if (result.options.numa_node) {
        rows.push_back({"NUMA node", std::to_string(*result.options.numa_node)});
    }
    if (result.source == results::Source::simulated) {
        rows.push_back({"Source", "simulated: the slot was read from --sysfs"});
    }
    return text_table(rows);
}

Row curve_row(const Benchmark& benchmark) {
    std::vector<std::optional<double>> values;
    std::ranges::transform(benchmark.points, std::back_inserter(values), &Point::value);
    auto measured = values;
    std::erase(measured, std::nullopt);
    return {benchmark.name, position_text(benchmark.points.front()), sparkline(values),
            position_text(benchmark.points.back()),
            measured.empty() ? ""
                             : fmt::format("{} to {} {}", format_value(measured.front().value_or(0)),
                                           format_value(measured.back().value_or(0)), benchmark.unit)};
}

Row histogram_row(const Benchmark& benchmark) {
    std::vector<std::optional<double>> counts;
    for (std::size_t bin = 0; bin + 1 < benchmark.histogram.size(); bin += 2) {
        counts.emplace_back(benchmark.histogram[bin].count + benchmark.histogram[bin + 1].count);
    }
    return {benchmark.name, format_value(benchmark.histogram.front().low) + " ns", sparkline(counts),
            format_value(benchmark.histogram.back().high) + " ns", "histogram"};
}

std::string run_curves(const results::Result& result) {
    std::vector<Row> rows;
    for (const auto& benchmark : result.benchmarks) {
        if (!benchmark.points.empty() || !benchmark.histogram.empty()) {
            rows.push_back(benchmark.points.empty() ? histogram_row(benchmark) : curve_row(benchmark));
        }
    }
    return text_table(rows, {Align::left, Align::right});
}

std::vector<std::string> side_figures(const Benchmark& benchmark) {
    std::vector<std::string> facts;
    const auto add = [&](const auto& figure, const auto& words) {
        if (figure) {
            facts.push_back(words(*figure));
        }
    };
    const auto rate = [](const char* name) {
        return [name](double value) { return name + format_value(value) + " GB/s"; };
    };
    const Point headline = benchmark.headline.value_or(Point{});
    add(benchmark.l2_plateau_gb_per_s, rate("L2 hits "));
    add(benchmark.peak_gb_per_s, rate("peak "));
    add(benchmark.peak_share_of_link, [](double share) { return format_percent(share) + " of the link"; });
    add(headline.cpu_s_per_gib, [](double seconds) { return format_margin(1e3 * seconds) + " ms of CPU a GiB"; });
    add(benchmark.overtakes_cpu_at_bytes, [](auto bytes) { return "beats the CPU from " + format_size(bytes); });
    add(benchmark.memcpy_gb_per_s, rate("memcpy "));
    add(headline.bytes_per_probe, [](double bytes) { return format_value(bytes) + " bytes hit for each probe"; });
    add(benchmark.percentiles, [](const results::Percentiles& each) {
        return fmt::format("p50 {}, p99 {}, p99.9 {} ns", format_value(each.p50), format_value(each.p99),
                           format_value(each.p99_9));
    });
    add(benchmark.data_errors, [](auto count) { return fmt::format("{} data errors", count); });
    add(benchmark.link_health, [](const results::LinkHealth& health) {
        const auto count = [](const auto& value) { return value ? std::to_string(*value) : "unknown"; };
        return fmt::format("downtrainings {}, PCIe errors {}", count(health.downtrainings), count(health.pcie_errors));
    });
    const auto cold = std::ranges::find_if(benchmark.points, [](const Point& point) { return point.cold == true; });
    if (cold != benchmark.points.end()) {
        facts.push_back("fresh lines timed from " + position_text(*cold));
    }
    return facts;
}

std::string run_side_figures(const results::Result& result) {
    std::vector<Row> rows;
    for (const auto& benchmark : result.benchmarks) {
        if (const auto facts = side_figures(benchmark); !facts.empty()) {
            rows.push_back({benchmark.name, fmt::format("{}", fmt::join(facts, ", "))});
        }
    }
    return text_table(rows);
}

/// Each remark once, with all the benchmarks that it concerns.
std::string run_remarks(const results::Result& result) {
    std::map<std::string, std::vector<std::string>> skipped;
    for (const auto& benchmark : result.benchmarks) {
        for (const auto& point : benchmark.points) {
            if (!point.value) {
                skipped[position_text(point) + ": " + point.reason].push_back(benchmark.name);
            }
        }
    }
    auto text = warnings_text(warnings_of(result));
    for (const auto& [remark, names] : skipped) {
        text += wrapped(fmt::format("{} ({}).", remark, fmt::join(names, ", ")), "Skipped ");
    }
    return text;
}

}  // namespace

std::string run_summary(const results::Result& result) {
    const analysis::Run run{"", result};
    analysis::Group group;
    group.pools = {analysis::pool_of({&run})};
    const auto headlines = headline_table(group.pools.front());
    std::string text;
    for (const auto& lines : {run_heading(result), run_remarks(result), text_table(headlines.rows, headlines.alignment),
                              run_curves(result), run_side_figures(result), findings_text(group_findings(group))}) {
        text += lines.empty() ? "" : lines + "\n";
    }
    return text;
}

}  // namespace slotbench::report
