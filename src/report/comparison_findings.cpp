#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <span>

#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

using analysis::Answer;
using analysis::Comparison;
using analysis::Contrast;
using analysis::Difference;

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

std::string changes_text(std::span<const Difference* const> differences) {
    std::string text;
    for (const auto* each : differences) {
        text += fmt::format("{}{} is {} {}", text.empty() ? "" : "; ", benchmark_label(each->baseline->key),
                            format_percent(std::abs(each->worse_by())), each->worse_by() > 0 ? "worse" : "better");
    }
    return text;
}

/// What a finding on latency rests on besides, so that it does not reassure alone.
std::string but_text(const analysis::Finding& finding) {
    return finding.differences.size() < 2 ? "" : ", but its " + changes_text(std::span(finding.differences).subspan(1));
}

Finding slot_cost_finding(const analysis::Finding& finding) {
    const auto& comparison = *finding.comparison;
    const auto& latency = *finding.differences.front();
    const auto but = but_text(finding);
    return {"slot_cost",
            fmt::format("The slot {} {}{} {} on each GPU read of host memory{}{}.",
                        marked("“" + comparison.other_label + "”", comparison.other->result()),
                        latency.delta > 0 ? "costs" : "saves", latency.other->published ? "" : " you",
                        amount_text(latency), but,
                        finding.answer == Answer::yes
                            ? ""
                            : fmt::format(", {} a degraded link may be the cause", but.empty() ? "but" : "and")),
            difference_evidence(comparison, latency)};
}

Finding no_difference_finding(const analysis::Finding& finding) {
    const auto& comparison = *finding.comparison;
    const auto evidence = difference_evidence(comparison, *finding.differences.front());
    const bool is_open = finding.answer == Answer::unsure;
    if (finding.differences.size() > 1) {
        return {"no_difference",
                fmt::format("In “{}”, {} than in “{}”, though {}.", comparison.other_label,
                            changes_text(std::span(finding.differences).subspan(1)), comparison.baseline_label,
                            is_open ? "latency scatters too widely to compare" : "latency shows no difference"),
                evidence};
    }
    return {"no_difference",
            fmt::format("{}Latency in “{}” cannot be told from that in “{}”.",
                        is_open ? "Inconclusive: the runs scatter too widely. " : "", comparison.other_label,
                        comparison.baseline_label),
            evidence};
}

Finding chipset_finding(const Comparison& comparison, const Difference& latency) {
    const auto step = analysis::chipset_step(comparison).value_or(analysis::ChipsetStep{});
    const auto hops = step.hops.value_or(0);
    const auto* subject = step.whole ? "The chipset adds" : "Going deeper into the chipset adds";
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

Finding held_down_finding(const Comparison& comparison, const Difference& hits, Answer answer) {
    const auto snoop = hits.other->point.bytes_per_probe;
    const auto cause = snoop ? fmt::format(" The CPU saw a cache snoop for every {} bytes read.", format_value(*snoop))
                             : " A hit moves no data over the link, but may still snoop the CPU's cache.";
    return {"hit_bandwidth",
            fmt::format("The platform holds cache-hit bandwidth in “{}” down to {}{}.", comparison.other_label,
                        figure_text(*hits.other),
                        answer == Answer::yes ? "" : ", unless the GPU does not cache host memory"),
            difference_evidence(comparison, hits) + cause};
}

}  // namespace

Finding comparison_finding(const analysis::Finding& finding) {
    using enum analysis::Topic;
    const auto& comparison = *finding.comparison;
    const auto& differences = finding.differences;
    const auto differs = fmt::format("“{}” differs from “{}”", comparison.other_label, comparison.baseline_label);
    switch (finding.topic) {
        case slot_cost:
            return slot_cost_finding(finding);
        case no_difference:
            return no_difference_finding(finding);
        case unchanged:
            return {"unchanged",
                    fmt::format("{} between “{}” and “{}”.",
                                finding.answer == Answer::unsure
                                    ? "Inconclusive: the runs scatter too widely to rule out a difference"
                                    : "No difference was found beyond noise",
                                comparison.baseline_label, comparison.other_label),
                    counted(differences.size(), "benchmark") + " could be compared."};
        case chipset_cost:
            return chipset_finding(comparison, *differences[0]);
        case standing:
            return rank_finding(finding);
        case hit_bandwidth:
            return held_down_finding(comparison, *differences[0], finding.answer);
        case cpu_probe:
            return {"cpu_probe",
                    fmt::format("The latency timed from the CPU {} that timed from the GPU.",
                                finding.answer == Answer::no    ? "does not agree with"
                                : finding.answer == Answer::yes ? "agrees with"
                                                                : "is too noisy to confirm"),
                    fmt::format("In “{}”, CPU reads of VRAM differ by {}, and GPU reads of host memory by {}.",
                                comparison.other_label, delta_text(*differences[0]), delta_text(*differences[1]))};
        case other_differences:
            return {"other_differences",
                    differs + " in " +
                        counted(differences.size(),
                                comparison.find(analysis::main_benchmark) == nullptr ? "benchmark" : "more benchmark") +
                        ".",
                    changes_text(differences) + "."};
        case control_moved:
            return {
                "control_moved", "A test that never uses the slot moved too, so more than the slot changed.",
                changes_text(differences) + ", though no link is crossed there. Look at clocks, heat and other load."};
        default:
            const auto* cause = comparison.contrast == Contrast::same_slot   ? ", though the slot is the same."
                                : comparison.contrast == Contrast::gpu_model ? ", but so does the GPU model."
                                : comparison.contrast == Contrast::machine   ? ", but so does the machine."
                                                                             : ".";
            return {"changed", differs + cause, changes_text(differences) + "."};
    }
}

}  // namespace slotbench::report
