#include "slotbench/analysis/findings.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "slotbench/analysis/faults.hpp"
#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::analysis {
namespace {

constexpr std::size_t most_subjects = 4;

/// A published difference has no interval, and is reported as its author's.
bool is_established(const Difference* difference) {
    return difference != nullptr && (difference->significant || (!difference->half_width && difference->delta != 0));
}

Answer cpu_side_agrees(const Difference& cpu_side, const Difference& gpu_side) {
    constexpr double tolerance = 0.3;
    const double margin = std::hypot(cpu_side.half_width.value_or(0), gpu_side.half_width.value_or(0));
    const bool near = std::abs(cpu_side.delta - gpu_side.delta) <= tolerance * std::abs(gpu_side.delta) + margin;
    return !near ? Answer::no : is_established(&cpu_side) ? Answer::yes : Answer::unsure;
}

/// The real difference over the link that equal latency would hide: the worst loss, or else the largest gain.
const Difference* beside_latency(const Comparison& comparison) {
    // To the nearest per cent, so that of the copies, which fall alike, the first is named.
    const auto weight = [](const Difference& each) {
        return std::tuple(each.worse_by() > 0, !each.other->spec().at_a_glance.empty(),
                          std::round(100 * std::abs(each.worse_by())));
    };
    const Difference* widest = nullptr;
    for (const auto& each : comparison.differences) {
        const auto& spec = each.other->spec();
        if (each.significant && each.other->key.name != main_benchmark && spec.link_use != results::LinkUse::none &&
            !spec.counts_cache_hits && (widest == nullptr || weight(each) > weight(*widest))) {
            widest = &each;
        }
    }
    return widest;
}

void add_findings_of(const Comparison& comparison, Findings& findings) {
    const auto& slot = *comparison.other;
    const auto add = [&](Topic topic, std::vector<const Difference*> differences, Answer answer = Answer::yes) {
        if (!differences.empty()) {
            findings.push_back({topic, &slot, &comparison, answer, {}, std::move(differences)});
        }
    };
    std::vector<const Difference*> all;
    std::vector<const Difference*> rest;
    bool is_open = false;
    for (const auto& difference : comparison.differences) {
        is_open = is_open || difference.outcome() == Outcome::inconclusive;
        if (difference.half_width) {
            all.push_back(&difference);
        }
        if (difference.significant) {
            rest.push_back(&difference);
        }
    }
    if (comparison.contrast != Contrast::slot) {
        if (comparison.contrast != Contrast::no_link && comparison.contrast != Contrast::net_paths) {
            add(Topic::changed, rest);
            add(Topic::unchanged, rest.empty() ? all : decltype(all)(), is_open ? Answer::unsure : Answer::yes);
        }
        return;
    }
    const bool degraded = degraded_link(slot.result()) || degraded_link(comparison.baseline->result());
    const auto* latency = comparison.find(main_benchmark);
    std::vector main{latency};
    if (const auto* other = beside_latency(comparison);
        other != nullptr && (!is_established(latency) || (latency->delta < 0 && other->worse_by() > 0))) {
        main.push_back(other);
    }
    if (is_established(latency)) {
        add(Topic::slot_cost, main, degraded ? Answer::unsure : Answer::yes);
        std::erase(rest, latency);
        if (chipset_step(comparison) && latency->delta > 0) {
            add(Topic::chipset_cost, {latency});
        }
        if (const auto* cpu_side = comparison.find("cpu-vram-latency");
            cpu_side != nullptr && cpu_side->other->unit() == latency->other->unit()) {
            add(Topic::cpu_probe, {cpu_side, latency}, cpu_side_agrees(*cpu_side, *latency));
        }
        if (shows_whole_chipset(comparison) && latency->delta > 0 && !latency->approximate() && is_fair_to_rank(slot) &&
            latency->other->unit() == "ns") {
            findings.push_back(rank_among_boards(slot, &comparison, latency->delta));
        }
    } else if (latency != nullptr) {
        add(Topic::no_difference, main, latency->outcome() == Outcome::inconclusive ? Answer::unsure : Answer::yes);
    }
    constexpr double least_loss_of_hits = 0.2;
    if (const auto* hits = comparison.find("gpu-host-bandwidth"); is_established(hits) &&
                                                                  hits->worse_by() >= least_loss_of_hits &&
                                                                  caches_host_memory(slot) != false && !degraded) {
        add(Topic::hit_bandwidth, {hits}, shows_cache_hits(slot) ? Answer::yes : Answer::unsure);
        std::erase(rest, hits);
    }
    const auto controls = std::stable_partition(rest.begin(), rest.end(), [](const Difference* each) {
        return each->other->spec().link_use != results::LinkUse::none;
    });
    add(Topic::other_differences, {rest.begin(), controls});
    add(Topic::control_moved, {controls, rest.end()});
}

bool is_current(const Comparison* comparison) {
    return comparison == nullptr || (!is_before_repair(*comparison->baseline) && !is_before_repair(*comparison->other));
}

/// Faults lead, then each slot's cost, and ranks come last; the rest keep their order.
void put_in_order(Findings& findings) {
    std::ranges::stable_sort(findings, {}, [](const Finding& each) {
        return std::pair(each.topic == Topic::standing, std::min(each.topic, Topic::no_difference));
    });
}

}  // namespace

Findings findings_between_slots(const Group& group) {
    Findings findings;
    for (const auto& pool : group.pools) {
        std::ranges::move(faults_of(pool), std::back_inserter(findings));
    }
    std::vector<const Comparison*> widest;
    std::ranges::transform(group.comparisons, std::back_inserter(widest), [](const Comparison& each) { return &each; });
    std::ranges::stable_sort(widest, std::greater(), [](const Comparison* comparison) {
        const auto* latency = comparison->find(main_benchmark);
        const auto* other = beside_latency(*comparison);
        const double delta = latency == nullptr ? 0 : std::abs(latency->delta);
        return std::tuple(is_current(comparison), is_established(latency) ? delta : 0,
                          other == nullptr ? 0 : std::abs(other->worse_by()), delta);
    });
    for (const auto* comparison : std::span(widest).first(std::min(widest.size(), most_subjects))) {
        add_findings_of(*comparison, findings);
    }
    put_in_order(findings);
    return findings;
}

Findings findings_of(const Group& group) {
    const auto between = findings_between_slots(group);
    auto findings = between;
    for (const auto& pool : std::span(group.pools).first(std::min(group.pools.size(), most_subjects))) {
        for (auto& finding : findings_of(pool)) {
            // What is true of the GPU is said once, and a comparison says more than one slot can.
            const bool repeats =
                &pool != &group.pools.front() && pool.result().device && finding.topic != Topic::upload;
            if (!repeats && std::ranges::count(between, finding.topic, &Finding::topic) == 0) {
                findings.push_back(std::move(finding));
            }
        }
    }
    put_in_order(findings);
    return findings;
}

std::optional<Finding> chief_finding(const Group& group) {
    auto findings = findings_of(group);
    std::erase_if(findings,
                  [](const Finding& each) { return each.comparison == nullptr && each.pool->result().device; });
    const auto current = std::ranges::find_if(findings, is_current, &Finding::comparison);
    return findings.empty() ? std::nullopt : std::optional(current == findings.end() ? findings.front() : *current);
}

}  // namespace slotbench::analysis
