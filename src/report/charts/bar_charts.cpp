#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/published.hpp"
#include "report/charts/charts.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

constexpr std::size_t most_bars = 16;

enum BarStyle : std::size_t { baseline_style, chipset_style, alone_style, other_slot_style, cpu_side_style = 7 };

Bar plain_bar(const analysis::Figure& figure, std::string label, std::string remark, std::size_t style) {
    const auto exact = format_point(figure.point, figure.unit());
    const auto derived = figure.point.derived.empty() ? "" : " (derived: " + figure.point.derived + ")";
    auto tip = fmt::format("{}: {}{}", label, exact, derived);
    return {std::move(label),
            std::move(remark),
            {{figure.value, style}},
            figure_text(figure) + (derived.empty() || figure.point.range ? "" : "*"),
            figure.point.range ? figure.point.range : figure.point.ci95,
            std::move(tip),
            figure.published};
}

std::string bar_part_text(const analysis::Figure& figure) {
    auto point = figure.point;
    point.ci95.reset();
    return format_point(point, "") + (point.derived.empty() ? "" : "*");
}

Bar stacked_bar(const analysis::Group& group, const analysis::Comparison& comparison,
                const analysis::Difference& latency) {
    const auto& result = comparison.other->result();
    const bool chipset = analysis::shows_whole_chipset(comparison);
    auto bar = plain_bar(*latency.other, group.title, marked(comparison_heading(comparison), result), baseline_style);
    bar.parts = {
        {latency.baseline->value, baseline_style, bar_part_text(*latency.baseline)},
        {latency.delta, chipset ? chipset_style : other_slot_style,
         (latency.approximate() ? "about " : "") + format_signed(rounded_within(latency.delta, latency.half_width))}};
    if (const auto margin = latency.half_width) {
        bar.interval = results::Interval{latency.other->value - *margin, latency.other->value + *margin};
    }
    bar.tip = fmt::format("{}: {} in {}, {} in {}: {}", group.title, figure_text(*latency.baseline),
                          comparison.baseline_label, figure_text(*latency.other), comparison.other_label,
                          delta_text(latency));
    return bar;
}

/// Only a slot's own cost is stacked. Every other pool gets a bar to itself.
void add_slot_bars(const analysis::Group& group, std::vector<Bar>& bars) {
    std::set<const analysis::Pool*> shown;
    for (const auto& comparison : group.comparisons) {
        const auto* latency = comparison.find(analysis::main_benchmark);
        if (latency != nullptr && comparison.contrast == analysis::Contrast::slot && latency->delta > 0 &&
            latency->significant() != false && latency->other->unit() == "ns") {
            bars.push_back(stacked_bar(group, comparison, *latency));
            shown.insert({comparison.baseline, comparison.other});
        }
    }
    for (const auto& pool : group.pools) {
        const auto* latency = pool.find(analysis::main_benchmark);
        if (latency != nullptr && latency->unit() == "ns" && !shown.contains(&pool)) {
            const bool one_machine = analysis::machine_key(group.pools.front().result()) ==
                                     analysis::machine_key(group.pools.back().result());
            bars.push_back(plain_bar(*latency, one_machine ? group.title : analysis::platform_name(pool.result()),
                                     marked(pool.label, pool.result()), alone_style));
        }
    }
}

std::vector<Bar> slot_bars(Groups groups) {
    std::vector<Bar> bars;
    for (const auto* group : groups) {
        add_slot_bars(*group, bars);
    }
    // Among the user's own the costliest slots lead, as a long list is cut; published boards rank from the quickest.
    std::ranges::stable_sort(bars, {}, [](const Bar& bar) {
        const double added = bar.parts.size() > 1 ? bar.parts.back().value : 0;
        return std::pair(bar.published, bar.published ? bar.parts.front().value + added : -added);
    });
    return bars;
}

std::optional<Chart> bar_chart(Chart chart, BarPlot plot) {
    if (plot.bars.empty()) {
        return std::nullopt;
    }
    if (plot.bars.size() > most_bars) {
        chart.caption += fmt::format(" The first {} of {} are shown.", most_bars, plot.bars.size());
        plot.bars.resize(most_bars);
    }
    const auto is_starred = [](const Bar& bar) { return bar.total.ends_with('*') || bar.parts[0].text.ends_with('*'); };
    if (std::ranges::any_of(plot.bars, [](const Bar& bar) { return bar.interval && !bar.published; })) {
        chart.caption += " Whiskers are 95 % intervals.";
    }
    if (std::ranges::any_of(plot.bars, is_starred)) {
        chart.caption += " * Derived from other published figures.";
    }
    chart.plot = std::move(plot);
    return chart;
}

std::optional<Chart> slot_bars_chart(std::string name, std::vector<Bar> bars) {
    BarPlot plot{.axis_title = "latency in ns; lower is better", .bars = std::move(bars)};
    const auto uses = [&](std::size_t style) {
        const auto shown = std::span(plot.bars).first(std::min(plot.bars.size(), most_bars));
        return std::ranges::any_of(
            shown, [&](const Bar& bar) { return std::ranges::count(bar.parts, style, &BarPart::style) > 0; });
    };
    const bool stacked = uses(baseline_style);
    for (const auto& [style, label] : {std::pair(baseline_style, "baseline slot"),
                                       {chipset_style, "added by the chipset"},
                                       {other_slot_style, "added by the other slot"},
                                       {alone_style, "a slot on its own"}}) {
        if (stacked && uses(style)) {
            plot.legend.emplace_back(style, label);
        }
    }
    return bar_chart({std::move(name), stacked ? "What the slot costs" : "Latency by slot",
                      "The time that a GPU waits for one load from host memory."},
                     std::move(plot));
}

void credit_latencies(std::optional<Chart>& chart, Groups groups) {
    for (const auto& subject : subjects_of(groups)) {
        if (chart && subject.pool->find(analysis::main_benchmark) != nullptr) {
            chart->credit(*subject.pool);
        }
    }
}

}  // namespace

std::optional<Chart> slots_chart(Groups groups) {
    auto chart = slot_bars_chart("slots", slot_bars(groups));
    credit_latencies(chart, groups);
    return chart;
}

std::optional<Chart> standing_chart(Groups groups) {
    auto bars = slot_bars(groups);
    const auto boards = pointers_to(analysis::published_study());
    const auto published = slot_bars(boards);
    const auto is_comparable = [](const analysis::Group* group) {
        return analysis::crosses_pcie(group->pools.front().result());
    };
    if (bars.empty() || bars.back().published || bars.size() + published.size() > most_bars ||
        std::ranges::none_of(groups, is_comparable)) {
        return std::nullopt;
    }
    bars.insert(bars.end(), published.begin(), published.end());
    const bool has_own_cost = bars.front().parts.size() > 1;
    auto chart = slot_bars_chart("standing", std::move(bars));
    if (chart) {
        chart->title = has_own_cost ? chart->title : "Beside the published boards";
        chart->caption += " The published boards had another GPU and another tool, and are a rough guide.";
    }
    credit_latencies(chart, boards);
    return chart;
}

std::optional<Chart> probes_chart(std::span<const Subject> subjects) {
    Chart chart{"probes", "GPU side against CPU side", "Two independent probes, one from each end of the link."};
    BarPlot plot{.axis_title = "latency in ns; lower is better"};
    for (const auto& [pool, label] : subjects) {
        const auto* gpu_side = pool->find(analysis::main_benchmark);
        const auto* cpu_side = pool->find("cpu-vram-latency");
        if (gpu_side != nullptr && cpu_side != nullptr && gpu_side->unit() == "ns" && cpu_side->unit() == "ns") {
            const auto name = marked(label, pool->result());
            plot.bars.push_back(plain_bar(*gpu_side, name, "GPU reads host memory", baseline_style));
            plot.bars.push_back(plain_bar(*cpu_side, name, "CPU reads VRAM", cpu_side_style));
            chart.credit(*pool);
        }
    }
    return bar_chart(std::move(chart), std::move(plot));
}

std::optional<Chart> headline_chart(std::span<const Subject> subjects, const std::string& benchmark) {
    const auto* const caveat = is_cache_hit_rate(benchmark) ? ": cache hits, not link speed" : "";
    Chart chart{benchmark, benchmark_title(benchmark), fmt::format("The headline of {}{}.", benchmark, caveat)};
    BarPlot plot;
    const analysis::Figure* first = nullptr;
    for (const auto& [pool, label] : subjects) {
        for (const auto& figure : pool->figures) {
            if (figure.key.name == benchmark && (first == nullptr || figure.unit() == first->unit())) {
                first = first == nullptr ? &figure : first;
                plot.bars.push_back(plain_bar(figure, marked(label.empty() ? figure.key.path : label, pool->result()),
                                              label.empty() ? "" : figure.key.path, baseline_style));
                chart.credit(*pool);
            }
        }
    }
    if (first == nullptr) {
        return std::nullopt;
    }
    plot.axis_title = fmt::format("{}; {} is better", first->unit(), first->lower_is_better() ? "lower" : "higher");
    return bar_chart(std::move(chart), std::move(plot));
}

}  // namespace slotbench::report
