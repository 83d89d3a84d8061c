#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

using analysis::Comparison;
using analysis::Contrast;
using analysis::Difference;

/// A published difference has no interval, and is reported as its author's.
bool is_established(const Difference* difference) {
    return difference != nullptr && (difference->announced || (!difference->half_width && difference->delta != 0));
}

/// No more digits than the interval bears out.
std::string amount_text(const Difference& difference, double parts = 1) {
    const double amount = rounded_within(std::abs(difference.delta) / parts, difference.half_width);
    return fmt::format("{}{} {}", difference.approximate() ? "about " : "", format_value(amount),
                       difference.baseline->unit());
}

std::string difference_evidence(const Comparison& comparison, const Difference& difference) {
    return fmt::format("{} is {} in “{}” against {} in “{}”: {}, or {}.", benchmark_label(difference.baseline->key),
                       sourced_text(*difference.other), comparison.other_label, sourced_text(*difference.baseline),
                       comparison.baseline_label, delta_text(difference), ratio_text(difference));
}

Finding slot_cost_finding(const Comparison& comparison, const Difference& latency) {
    const auto evidence = difference_evidence(comparison, latency);
    if (!is_established(&latency)) {
        return {"no_difference",
                fmt::format("Latency in “{}” cannot be told from that in “{}”.", comparison.other_label,
                            comparison.baseline_label),
                evidence};
    }
    return {"slot_cost",
            fmt::format("The slot {} {}{} {} on each GPU load from host memory.",
                        marked("“" + comparison.other_label + "”", comparison.other->result()),
                        latency.delta > 0 ? "costs" : "saves", latency.other->published ? "" : " you",
                        amount_text(latency)),
            evidence};
}

std::optional<Finding> chipset_finding(const Comparison& comparison, const Difference& latency) {
    const auto step = analysis::chipset_step(comparison);
    if (!step || latency.delta <= 0) {
        return std::nullopt;
    }
    const auto hops = step->hops.value_or(0);
    const auto* subject = step->whole ? "The chipset adds" : "Going deeper into the chipset adds";
    const auto share = hops == 0   ? ""
                       : hops == 1 ? ", in a single hop"
                                   : " in all, or " + amount_text(latency, hops) + " per hop";
    const auto route = comparison.other->result().slot.value_or(results::Slot{}).route;
    return Finding{"chipset_cost", fmt::format("{} {}{}.", subject, amount_text(latency), share),
                   fmt::format("“{}” lies {} further from the CPU than “{}”.{}{}", comparison.other_label,
                               hops == 0 ? "an unknown number of chipset hops" : counted(hops, "chipset hop"),
                               comparison.baseline_label,
                               route.empty() ? "" : fmt::format(" Its path is {}.", fmt::join(route, " > ")),
                               hops > 1 ? " The figure per hop is an average: the hops were not timed apart." : "")};
}

std::optional<Finding> held_down_finding(const Comparison& comparison) {
    constexpr double least_loss = 0.2;
    const auto* hits = comparison.find("gpu-host-bandwidth");
    if (!is_established(hits) || hits->worse_by() < least_loss || caches_host_memory(*comparison.other) == false) {
        return std::nullopt;
    }
    const auto probe = hits->other->point.bytes_per_probe;
    const auto cause =
        probe ? fmt::format(" The CPU saw a coherence probe for every {} bytes read.", format_value(*probe))
              : " A hit moves no data over the link, but may send the CPU a coherence probe.";
    return Finding{
        "hit_bandwidth",
        fmt::format("The platform holds cache-hit bandwidth in “{}” down to {}{}.", comparison.other_label,
                    figure_text(*hits->other),
                    shows_cache_hits(*comparison.other) ? "" : ", unless the GPU does not cache host memory"),
        difference_evidence(comparison, *hits) + cause};
}

std::optional<Finding> probes_finding(const Comparison& comparison, const Difference& gpu_side) {
    constexpr double tolerance = 0.3;
    const auto* cpu_side = comparison.find("cpu-vram-latency");
    if (cpu_side == nullptr || cpu_side->baseline->unit() != gpu_side.baseline->unit()) {
        return std::nullopt;
    }
    const double margin = std::hypot(cpu_side->half_width.value_or(0), gpu_side.half_width.value_or(0));
    const bool near = std::abs(cpu_side->delta - gpu_side.delta) <= tolerance * std::abs(gpu_side.delta) + margin;
    const auto* verdict = !near                      ? "does not agree with"
                          : is_established(cpu_side) ? "agrees with"
                                                     : "is too noisy to confirm";
    return Finding{"cpu_probe", fmt::format("The CPU-side probe {} the GPU-side figure.", verdict),
                   fmt::format("In “{}”, CPU reads of VRAM differ by {}, and GPU loads from host memory by {}.",
                               comparison.other_label, delta_text(*cpu_side), delta_text(gpu_side))};
}

/// The controls never cross the link, so no slot can move them.
bool is_control(const Difference& difference) {
    const auto& name = difference.baseline->key.name;
    return name.starts_with("gpu-vram-") || name == "cpu-host-latency";
}

template <class Test>
std::vector<std::string> announced_changes(const Comparison& comparison, Test wanted) {
    std::vector<std::string> changes;
    for (const auto& difference : comparison.differences) {
        if (difference.announced && wanted(difference)) {
            changes.push_back(fmt::format("{} is {} {}", benchmark_label(difference.baseline->key),
                                          format_percent(std::abs(difference.worse_by())),
                                          difference.worse_by() > 0 ? "worse" : "better"));
        }
    }
    return changes;
}

void add_latency_findings(const Comparison& comparison, Findings& findings) {
    const auto* latency = comparison.find(analysis::main_benchmark);
    if (latency == nullptr) {
        return;
    }
    findings.push_back(slot_cost_finding(comparison, *latency));
    if (!is_established(latency)) {
        return;
    }
    for (const auto& finding :
         {chipset_finding(comparison, *latency), probes_finding(comparison, *latency), standing_of(comparison)}) {
        if (finding) {
            findings.push_back(*finding);
        }
    }
}

Findings findings_between_slots(const Comparison& comparison) {
    Findings findings;
    add_latency_findings(comparison, findings);
    const auto held_down = held_down_finding(comparison);
    if (held_down) {
        findings.push_back(*held_down);
    }
    const auto others = announced_changes(comparison, [&](const Difference& each) {
        const auto& name = each.baseline->key.name;
        return !is_control(each) && name != analysis::main_benchmark && !(held_down && name == "gpu-host-bandwidth");
    });
    if (!others.empty()) {
        findings.push_back(
            {"other_differences",
             fmt::format("“{}” differs from “{}” in {}.", comparison.other_label, comparison.baseline_label,
                         counted(others.size(), findings.empty() ? "benchmark" : "more benchmark")),
             fmt::format("{}.", fmt::join(others, "; "))});
    }
    if (const auto controls = announced_changes(comparison, is_control); !controls.empty()) {
        findings.push_back({"control_moved", "A control moved too, so more than the slot changed.",
                            fmt::format("{}, though no link is crossed there. Look at clocks, heat and other load.",
                                        fmt::join(controls, "; "))});
    }
    return findings;
}

}  // namespace

Findings comparison_findings(const Comparison& comparison) {
    if (comparison.contrast == Contrast::slot) {
        return findings_between_slots(comparison);
    }
    const auto changes = announced_changes(comparison, [](const Difference& /*each*/) { return true; });
    if (changes.empty() || comparison.contrast == Contrast::no_link || comparison.contrast == Contrast::net_paths) {
        return {};
    }
    const auto* cause = comparison.contrast == Contrast::same_slot   ? ", though the slot is the same"
                        : comparison.contrast == Contrast::gpu_model ? ", but so does the GPU model"
                        : comparison.contrast == Contrast::machine   ? ", but so does the machine"
                                                                     : "";
    return {{"changed",
             fmt::format("“{}” differs from “{}”{}.", comparison.other_label, comparison.baseline_label, cause),
             fmt::format("{}.", fmt::join(changes, "; "))}};
}

}  // namespace slotbench::report
