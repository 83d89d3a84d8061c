#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "../wording.hpp"
#include "report/charts/charts.hpp"
#include "slotbench/analysis/chipset_chains.hpp"
#include "slotbench/analysis/findings.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/numbers.hpp"

namespace slotbench::report {
namespace {

constexpr std::size_t most_bars = 24;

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
            figure.published,
            !derived.empty() && !figure.point.range};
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
    if (analysis::degraded_link(result) || analysis::degraded_link(comparison.baseline->result())) {
        bar.remark += ", on a degraded link";
    }
    bar.parts = {{latency.baseline->value, baseline_style, bar_part_text(*latency.baseline)},
                 {latency.delta, chipset ? chipset_style : other_slot_style, bare_change(latency)}};
    bar.derived |= !latency.baseline->point.derived.empty();
    if (const auto margin = latency.half_width) {
        bar.interval = results::Interval{latency.other->value - *margin, latency.other->value + *margin};
    }
    bar.tip = fmt::format("{}: {} in {}, {} in {}: {}", group.title, figure_text(*latency.baseline),
                          comparison.baseline_label, figure_text(*latency.other), comparison.other_label,
                          delta_text(latency));
    return bar;
}

bool is_main_latency(const analysis::Figure& figure) {
    return figure.key.name == analysis::main_benchmark && figure.unit() == "ns";
}

/// Only a slot's own cost is stacked. Every other pool gets a bar to itself.
void add_slot_bars(const analysis::Group& group, std::vector<Bar>& bars) {
    std::set<const analysis::Pool*> shown;
    for (const auto& comparison : group.comparisons) {
        const auto* latency = comparison.find(analysis::main_benchmark);
        if (latency != nullptr && comparison.contrast == analysis::Contrast::slot && latency->delta > 0 &&
            latency->excludes_zero() != false && latency->other->unit() == "ns") {
            bars.push_back(stacked_bar(group, comparison, *latency));
            shown.insert({comparison.baseline, comparison.other});
        }
    }
    const bool one_machine =
        analysis::machine_of(group.pools.front().result()) == analysis::machine_of(group.pools.back().result());
    for (const auto& [pool, latency, label, style, dash] : traces_of({&group, 1}, is_main_latency)) {
        if (!shown.contains(pool) || latency->doubt != nullptr) {
            const auto name = one_machine ? group.title : analysis::platform_name(pool->result());
            bars.push_back(plain_bar(*latency, name, label, alone_style));
        }
    }
}

std::vector<Bar> slot_bars(Groups groups, bool keeps_order) {
    std::vector<Bar> bars;
    for (const auto& group : groups) {
        add_slot_bars(group, bars);
    }
    if (keeps_order) {
        return bars;
    }
    // Among the user's own the costliest slots lead, as a long list is cut; published boards rank from the quickest.
    std::ranges::stable_sort(bars, {}, [](const Bar& bar) {
        const double added = bar.parts.size() > 1 ? bar.parts.back().value : 0;
        return std::pair(bar.published, bar.published ? bar.parts.front().value + added : -added);
    });
    return bars;
}

Chart bar_chart(Chart chart, BarPlot plot) {
    if (plot.bars.size() > most_bars) {
        chart.caption += fmt::format(" The first {} of {} are shown.", most_bars, plot.bars.size());
        plot.bars.resize(most_bars);
    }
    if (std::ranges::any_of(plot.bars, [](const Bar& bar) { return bar.interval && !bar.published; })) {
        chart.caption += " Whiskers are 95 % intervals.";
    }
    if (std::ranges::any_of(plot.bars, &Bar::derived)) {
        chart.caption += " * Derived from other published figures.";
    }
    chart.plot = std::move(plot);
    return chart;
}

Chart slot_bars_chart(std::string name, std::vector<Bar> bars, Groups credited) {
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
    Chart chart{std::move(name), stacked ? "What the slot costs" : "Latency by slot",
                "The time that a GPU waits for one read of host memory.", Prominence::lead};
    for (const auto& trace : traces_of(credited, is_main_latency)) {
        chart.credit(*trace.pool, trace.figure->key.name);
    }
    return bar_chart(std::move(chart), std::move(plot));
}

Chart paired_chart(Chart chart, Groups groups, std::string_view cpu_benchmark, const char* cpu_words) {
    BarPlot plot{"latency in ns; lower is better",
                 {{baseline_style, "GPU reads host memory"}, {cpu_side_style, cpu_words}}};
    for (const auto& trace : traces_of(groups, is_main_latency)) {
        if (const auto* cpu_side = trace.pool->find(cpu_benchmark); cpu_side != nullptr && cpu_side->unit() == "ns") {
            plot.bars.push_back(plain_bar(*trace.figure, trace.label, "", baseline_style));
            plot.bars.emplace_back(plain_bar(*cpu_side, cpu_words, "", cpu_side_style)).label.clear();
            chart.credit(*trace.pool, cpu_benchmark);
            chart.credit(*trace.pool, trace.figure->key.name);
        }
    }
    return bar_chart(std::move(chart), std::move(plot));
}

}  // namespace

Chart slots_chart(Groups groups, const Look& look) {
    return slot_bars_chart("slots", slot_bars(groups, look.keeps_order), groups);
}

Chart standing_chart(Groups groups, const Look& look) {
    auto bars = slot_bars(groups, look.keeps_order);
    const auto published = slot_bars(analysis::published_study(), false);
    const auto is_comparable = [](const Trace& trace) {
        return analysis::crosses_pcie(trace.pool->result()) && trace.figure->doubt == nullptr;
    };
    if (!look.published || bars.empty() || std::ranges::any_of(bars, &Bar::published) ||
        bars.size() + published.size() > most_bars ||
        std::ranges::none_of(traces_of(groups, is_main_latency), is_comparable)) {
        return {};
    }
    bars.insert(bars.end(), published.begin(), published.end());
    auto chart = slot_bars_chart("standing", std::move(bars), analysis::published_study());
    chart.title = "Beside the published boards";
    const auto is_ranked = [](const analysis::Group& group) {
        return std::ranges::count(analysis::findings_of(group), analysis::Topic::standing, &analysis::Finding::topic) >
                   0 &&
               group.pools.front().result().device;
    };
    chart.prominence = std::ranges::any_of(groups, is_ranked) ? Prominence::diagram : Prominence::on_request;
    chart.caption += " The published boards had another GPU and another tool, and are a rough guide.";
    return chart;
}

Chart second_chip_chart(Groups groups) {
    Chart chart{"second-chip", "What a second chipset chip costs",
                "The latency that the chipset adds to the CPU's own slot.", Prominence::diagram};
    BarPlot plot{"added latency in ns; lower is better",
                 {{chipset_style, "the first chip"}, {other_slot_style, "the second chip"}}};
    for (const auto& [one, two] : analysis::chipset_chains(groups)) {
        const double second = two.latency->delta - one.latency->delta;
        const auto margin = std::hypot(one.latency->half_width.value_or(0), two.latency->half_width.value_or(0));
        const auto second_text =
            format_signed(rounded_within(second, margin)) + (margin > 0 ? " ± " + format_margin(margin) : "");
        for (const auto* side : {&one, &two}) {
            const auto& [group, comparison, latency] = *side;
            auto& bar = plot.bars.emplace_back(
                Bar{group->title,
                    marked(comparison->other_label, comparison->other->result()),
                    {{one.latency->delta, chipset_style,
                      format_signed(rounded_within(one.latency->delta, one.latency->half_width))}},
                    amount_changed(*latency)});
            bar.published = latency->other->published;
            bar.tip = fmt::format("{}, {}: {}", bar.label, bar.remark, delta_text(*latency));
            chart.credit(*comparison->other, analysis::main_benchmark);
        }
        plot.bars.back().parts.push_back({second, other_slot_style, second_text});
        if (one.group != two.group) {
            chart.caption += fmt::format(" The first chip of {} is taken to cost what it does on {}.", two.group->title,
                                         one.group->title);
        }
    }
    return bar_chart(std::move(chart), std::move(plot));
}

Chart probes_chart(Groups groups) {
    return paired_chart(
        {"probes", "GPU side against CPU side", "The same link, timed from each of its ends.", Prominence::diagram},
        groups, "cpu-vram-latency", "CPU reads VRAM");
}

Chart latency_pairs_chart(Groups groups) {
    return paired_chart({"latency-pairs", "Host memory, from the GPU and from the CPU",
                         "The CPU crosses no link, so the gap is what the slot and the GPU add.", Prominence::diagram},
                        groups, "cpu-host-latency", "CPU reads host memory");
}

Chart headline_chart(const std::vector<Trace>& traces) {
    const auto& first = *traces.front().figure;
    const auto& name = first.key.name;
    const auto* const caveat = results::spec_of(name).counts_cache_hits ? ": cache hits, not link speed" : "";
    Chart chart{name, benchmark_title(name), fmt::format("The headline of {}{}.", name, caveat),
                Prominence::on_request};
    BarPlot plot{first.unit() + "; " + which_is_better(first)};
    for (const auto& trace : traces) {
        plot.bars.push_back(plain_bar(*trace.figure, trace.label, "", trace.style));
        chart.credit(*trace.pool, trace.figure->key.name);
    }
    return bar_chart(std::move(chart), std::move(plot));
}

}  // namespace slotbench::report
