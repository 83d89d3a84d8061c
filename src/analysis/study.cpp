#include "slotbench/analysis/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/identity.hpp"

namespace slotbench::analysis {
namespace {

/// How well a pool of another slot stands against `own`: the more that they share, the less else can be the cause.
/// A run on a degraded link is no fair sample of its slot.
auto fairness_of(const Pool& candidate, const Pool& own) {
    const auto shared = [&](const Figure& figure) { return candidate.find(figure.key.name) != nullptr; };
    const auto& result = candidate.result();
    const auto theirs = conditions_of(result);
    const auto ours = conditions_of(own.result());
    return std::tuple(own.find(main_benchmark) != nullptr && candidate.find(main_benchmark) != nullptr,
                      std::ranges::any_of(own.figures, shared),
                      measuring_options_key(result) == measuring_options_key(own.result()),
                      result.slot ? result.slot->link.load.gb_per_s().value_or(0) : 0,
                      std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0, std::plus(), std::equal_to()),
                      candidate.runs.back()->result.time);
}

const Pool& fairest_of(std::span<const Pool* const> candidates, const Pool& own) {
    constexpr std::size_t most_weighed = 16;  // or a long history would cost its square
    const auto weighed = candidates.last(std::min(candidates.size(), most_weighed));
    const auto* fairest = candidates.front();
    auto best = fairness_of(*fairest, own);
    for (const auto* candidate : weighed) {
        if (auto fairness = fairness_of(*candidate, own); fairness > best) {
            best = std::move(fairness);
            fairest = candidate;
        }
    }
    return *fairest;
}

/// Other slots are set against the fairest pool of the baseline slot, and that slot's own pools against its first.
void compare_with_baseline(Group& group) {
    const auto& first = group.pools.front();
    std::vector<const Pool*> baselines;
    for (const auto& pool : group.pools) {
        if (is_same_slot(pool.result(), first.result())) {
            baselines.push_back(&pool);
        }
    }
    for (const auto& pool : std::span(group.pools).subspan(1)) {
        const bool in_baseline_slot = is_same_slot(pool.result(), first.result());
        group.comparisons.push_back(compare_pools(in_baseline_slot ? first : fairest_of(baselines, pool), pool));
    }
    for (const auto& pool : group.pools) {
        std::ranges::move(compare_paths(pool), std::back_inserter(group.comparisons));
    }
}

/// Where groups of one title differ in `detail`, each title gets its own.
template <class Detail>
void add_to_shared_titles(Study& study, Detail detail) {
    std::map<std::string, std::set<std::string>> details_by_title;
    for (const auto& group : study) {
        if (auto own = detail(group.pools.front().result()); !own.empty()) {
            details_by_title[group.title].insert(std::move(own));
        }
    }
    for (auto& group : study) {
        if (details_by_title[group.title].size() > 1) {
            group.title += detail(group.pools.front().result());
        }
    }
}

void make_titles_distinct(Study& study) {
    add_to_shared_titles(study, [](const results::Result& result) {
        const auto machine = result.platform.machine.value_or("");
        return machine.empty() ? "" : " [" + machine + "]";
    });
    add_to_shared_titles(study,
                         [](const results::Result& result) { return result.device ? ", " + gpu_model(result) : ""; });
    add_to_shared_titles(study, [](const results::Result& result) {
        return result.device && result.device->id ? " [" + *result.device->id + "]" : "";
    });
}

results::Warning two_ids_warning() {
    return {
        "machine_differs",
        "Another slot was measured with this board, CPU and GPU, but under another machine id, as after a boot from a "
        "live USB stick. If it is one machine, give both runs the same --machine NAME, or name the two files."};
}

void warn_of_two_ids(Study& study) {
    std::map<std::string, std::pair<std::set<std::string>, std::set<std::string>>> machines_and_slots;
    const auto is_lone = [](const Group& group) {
        return group.comparisons.empty() && crosses_pcie(group.pools.front().result());
    };
    for (const auto& group : study) {
        if (const auto& result = group.pools.front().result(); is_lone(group)) {
            auto& [machines, slots] = machines_and_slots[hardware_key(result)];
            machines.insert(machine_key(result));
            slots.insert(slot_key(result));
        }
    }
    for (auto& group : study) {
        const auto& [machines, slots] = machines_and_slots[hardware_key(group.pools.front().result())];
        if (is_lone(group) && machines.size() > 1 && slots.size() > 1) {
            group.warnings.push_back(two_ids_warning());
        }
    }
}

/// Two cards in two slots of one machine look like a comparison, but are none.
void suggest_swapping_cards(Study& study) {
    std::map<std::string, std::set<std::string>> models_by_machine;
    for (const auto& group : study) {
        if (const auto& result = group.pools.front().result(); crosses_pcie(result)) {
            models_by_machine[machine_key(result)].insert(gpu_key(result));
        }
    }
    for (auto& group : study) {
        const auto& result = group.pools.front().result();
        if (group.comparisons.empty() && crosses_pcie(result) && models_by_machine[machine_key(result)].size() > 1) {
            group.warnings.push_back({"gpu_differs",
                                      "This machine's other results are from other GPU models, which are not compared "
                                      "with this one. Swap the cards between the slots, and run again."});
        }
    }
}

}  // namespace

Study study_of(std::span<const Run> runs) {
    std::map<std::string, std::vector<const Run*>> members;
    for (const auto& run : runs) {
        members[group_key(run.result)].push_back(&run);
    }
    Study study;
    for (auto& [key, own] : members) {
        auto& group = study.emplace_back();
        group.pools = pools_of(std::move(own));
        group.title = platform_name(group.pools.front().result());
        compare_with_baseline(group);
    }
    make_titles_distinct(study);
    warn_of_two_ids(study);
    suggest_swapping_cards(study);
    std::ranges::stable_sort(study, {}, [](const Group& group) {
        return std::tuple(group.pools.front().result().source == results::Source::published, group.comparisons.empty(),
                          std::string_view(group.title));
    });
    return study;
}

Study study_of_pair(const Run& baseline, const Run& other) {
    Study study(1);
    auto& group = study.front();
    group.pools = {pool_of({&baseline}), pool_of({&other})};
    make_labels_distinct(group.pools);
    group.title = platform_name(baseline.result);
    if (const auto second = platform_name(other.result); second != group.title) {
        group.title += " and " + second;
    }
    group.comparisons.push_back(compare_pools(group.pools.front(), group.pools.back()));
    return study;
}

Group group_around(const Run& latest, std::span<const Run> saved) {
    std::vector<const Run*> members{&latest};
    const auto key = group_key(latest.result);
    for (const auto& run : saved) {
        if (group_key(run.result) == key) {
            members.push_back(&run);
        }
    }
    const auto place_of = [](const results::Result& result) { return key_from({slot_key(result), slot_name(result)}); };
    const auto pools = pools_of(members);
    const auto holds_latest = [&](const Pool& pool) { return std::ranges::count(pool.runs, &latest) > 0; };
    const auto& newest = *std::ranges::find_if(pools, holds_latest);
    std::map<std::string, std::vector<const Pool*>> by_place;
    for (const auto& pool : pools) {
        by_place[place_of(pool.result())].push_back(&pool);
    }
    by_place[place_of(latest.result)] = {&newest};
    Group group;
    group.title = platform_name(latest.result);
    for (const auto& pool : pools) {
        if (&fairest_of(by_place[place_of(pool.result())], newest) == &pool) {
            group.pools.push_back(pool_of(pool.runs));
        }
    }
    make_labels_distinct(group.pools);
    const auto own = std::ranges::find_if(group.pools, holds_latest);
    for (auto pool = group.pools.begin(); pool != group.pools.end(); ++pool) {
        if (pool != own) {
            group.comparisons.push_back(compare_pools(*std::min(pool, own), *std::max(pool, own)));
        }
    }
    std::erase_if(group.comparisons, [](const Comparison& each) { return each.differences.empty(); });
    const auto may_be_here = [&](const Run& run) {
        return crosses_pcie(run.result) && hardware_key(run.result) == hardware_key(latest.result) &&
               machine_key(run.result) != machine_key(latest.result) && !is_same_slot(run.result, latest.result);
    };
    if (group.comparisons.empty() && std::ranges::any_of(saved, may_be_here)) {
        group.warnings.push_back(two_ids_warning());
    }
    return group;
}

}  // namespace slotbench::analysis
