#include "slotbench/report/screens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "report/sparkline.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

using results::Benchmark;
using results::Point;

std::string link_text(const results::Result& result, const results::Slot& slot) {
    auto text = format_link(slot.link.load) + " under load";
    if (slot.link.load.is_slower_than(slot.link.card_max)) {
        text += "; the card can do " + format_link(slot.link.card_max);
    }
    if (const auto ceiling = analysis::ceiling_of(result); ceiling.is_slower_than(slot.link.load)) {
        text += "; nearer the CPU it narrows to " + format_link(ceiling);
    }
    return text;
}

std::vector<Row> run_heading(const results::Result& result, Detail detail) {
    std::vector<Row> rows{{"Board", marked(result.platform.name, result)}};
    if (const auto& device = result.device) {
        rows.push_back({"GPU", device->name + (device->address ? " at " + *device->address : "") +
                                   (detail == Detail::all && device->driver ? ", " + *device->driver : "")});
    }
    if (const auto& slot = result.slot; slot && analysis::crosses_pcie(result)) {
        const auto route = fmt::to_string(fmt::join(slot->route, " > "));
        rows.push_back({"Slot", fmt::format("{}: {}", slot->label, route.empty() ? name_of(slot->attachment) : route)});
        rows.push_back({"Link", link_text(result, *slot)});
    }
    if (result.options.numa_node && detail == Detail::all) {
        rows.push_back({"NUMA node", std::to_string(*result.options.numa_node)});
    }
    return rows;
}

std::string run_headlines(const Terminal& terminal, const results::Result& result, Detail detail) {
    std::vector<Row> rows;
    std::vector<Tone> tones;
    for (const auto& entry : result.benchmarks) {
        const auto plain_words = results::spec_of(entry.name).at_a_glance;
        if (detail == Detail::glance && plain_words.empty()) {
            continue;
        }
        const bool doubted = result.doubt(entry) != nullptr;
        tones.push_back(entry.went_wrong() ? Tone::fault : doubted ? Tone::unreliable : Tone::plain);
        if (const auto& point = entry.headline; point && point->value) {
            const auto margin =
                point->ci95 ? "± " + format_margin((point->ci95->back() - point->ci95->front()) / 2) : "";
            const bool is_plain = detail != Detail::all && !plain_words.empty();
            rows.push_back(
                {entry.name, format_value(*point->value), entry.unit, margin,
                 (doubted ? "(unreliable) " : "") + (is_plain ? std::string(plain_words) : entry.headline_meaning)});
        } else {
            rows.push_back({entry.name, fmt::format("{}: {}", name_of(entry.status), entry.reason)});
        }
    }
    // A full row, so that a reason always runs on and never widens the figures' column.
    rows.emplace_back(5);
    return terminal.table(rows, {Align::left, Align::right}, "", tones);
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

std::vector<Row> run_curves(const results::Result& result) {
    std::vector<Row> rows;
    for (const auto& benchmark : result.benchmarks) {
        if (!benchmark.points.empty() || !benchmark.histogram.empty()) {
            rows.push_back(benchmark.points.empty() ? histogram_row(benchmark) : curve_row(benchmark));
        }
    }
    return rows;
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
    add(headline.bytes_per_probe,
        [](double bytes) { return format_value(bytes) + " bytes read for each cache snoop"; });
    add(benchmark.percentiles, [](const results::Percentiles& each) {
        return fmt::format("p50 {}, p99 {}, p99.9 {} ns", format_value(each.p50), format_value(each.p99),
                           format_value(each.p99_9));
    });
    add(benchmark.data_errors, [](auto count) { return fmt::format("{} data errors", count); });
    add(benchmark.link_health, [](const results::LinkHealth& health) {
        const auto count = [](const auto& value) { return value ? std::to_string(*value) : "unknown"; };
        return fmt::format("drops in link speed {}, new PCIe errors {}", count(health.downtrainings),
                           count(health.pcie_errors));
    });
    const auto cold = std::ranges::find_if(benchmark.points, [](const Point& point) { return point.cold == true; });
    if (cold != benchmark.points.end()) {
        facts.push_back("timed without warming the caches from " + position_text(*cold));
    }
    return facts;
}

std::vector<Row> run_side_figures(const results::Result& result) {
    std::vector<Row> rows;
    for (const auto& benchmark : result.benchmarks) {
        if (const auto facts = side_figures(benchmark); !facts.empty()) {
            rows.push_back({benchmark.name, fmt::format("{}", fmt::join(facts, ", "))});
        }
    }
    return rows;
}

/// Each reason once, with all the benchmarks that it concerns.
std::string skipped_points(const Terminal& terminal, const results::Result& result) {
    std::map<std::string, std::vector<std::string>> skipped;
    for (const auto& benchmark : result.benchmarks) {
        for (const auto& point : benchmark.points) {
            if (!point.value) {
                skipped[position_text(point) + ": " + point.reason].push_back(benchmark.name);
            }
        }
    }
    std::string text;
    for (const auto& [remark, names] : skipped) {
        text += terminal.paragraph(fmt::format("{} ({}).", remark, fmt::join(names, ", ")), "Skipped ");
    }
    return text;
}

}  // namespace

std::string run_summary(const Terminal& terminal, const results::Result& result, Detail detail) {
    const auto warnings = warnings_of(result);
    auto alerts =
        detail == Detail::all ? terminal.warnings(warnings) : warnings_at_a_glance(terminal, with_one_remedy(warnings));
    if (const auto& use = result.other_use;
        use && !use->process_names.empty() && std::ranges::count(warnings, "gpu_busy", &results::Warning::code) > 0) {
        alerts +=
            terminal.paragraph(fmt::format("Other programs on this GPU: {}.", fmt::join(use->process_names, ", ")));
    }
    auto text = terminal.table(run_heading(result, detail)) + "\n" + alerts + (alerts.empty() ? "" : "\n") +
                run_headlines(terminal, result, detail);
    if (detail == Detail::all) {
        const analysis::Run run{"", result};
        analysis::Group alone;
        alone.pools = {analysis::pool_of({&run})};
        for (const auto& lines :
             {terminal.paragraph("± is the 95 % interval."),
              terminal.table(run_curves(result), {Align::left, Align::right}), terminal.table(run_side_figures(result)),
              skipped_points(terminal, result), findings_text(terminal, group_findings(alone))}) {
            text += lines.empty() ? "" : lines + "\n";
        }
    }
    return text;
}

std::string label_remark(const Terminal& terminal, const std::string& label, const analysis::LabelHistory& history,
                         bool is_inherited) {
    const auto conflict = [&](const std::string& contradiction) {
        return terminal.warnings({{"label_conflict", contradiction + " `slotbench label` renames saved runs."}});
    };
    if (const auto* other = history.same_label) {
        return conflict(
            fmt::format("“{}” is also the name of another slot of this machine, in {}.", label, other->file));
    }
    if (const auto* last = history.same_slot; last != nullptr && analysis::slot_name(last->result) != label) {
        return conflict(
            fmt::format("This slot was called “{}” in its last run, and is now “{}”, so the two count apart.",
                        analysis::slot_name(last->result), label));
    }
    return is_inherited
               ? terminal.paragraph("The slot keeps the name of its last run; --slot gives another.", "", Tone::faint)
               : "";
}

}  // namespace slotbench::report
