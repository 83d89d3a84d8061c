#include "slotbench/analysis/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/identity.hpp"

namespace slotbench::analysis {
namespace {

/// Where the baseline slot was run under several conditions, another slot is set against the one that matches its own.
void compare_with_baseline(Group& group) {
    const auto& first = group.pools.front();
    const auto baseline_slot = slot_key(first.result());
    std::map<std::string, const Pool*> baselines;
    for (const auto& pool : group.pools) {
        if (slot_key(pool.result()) == baseline_slot) {
            baselines.emplace(conditions_key(pool.result()), &pool);
        }
    }
    for (const auto& pool : std::span(group.pools).subspan(1)) {
        const auto match = baselines.find(conditions_key(pool.result()));
        const bool matched = match != baselines.end() && match->second != &pool;
        group.comparisons.push_back(compare_pools(matched ? *match->second : first, pool));
    }
    for (const auto& pool : group.pools) {
        std::ranges::move(compare_paths(pool), std::back_inserter(group.comparisons));
    }
}

void add_machines_to_titles(Study& study) {
    std::map<std::string, std::set<std::string>> machines_by_title;
    for (const auto& group : study) {
        machines_by_title[group.title].insert(group.pools.front().result().platform.machine.value_or(""));
    }
    for (auto& group : study) {
        const auto machine = group.pools.front().result().platform.machine.value_or("");
        if (machines_by_title[group.title].size() > 1 && !machine.empty()) {
            group.title += " [" + machine + "]";
        }
    }
}

/// Two cards in two slots of one machine look like a comparison, but are none.
void suggest_swapping_cards(Study& study) {
    std::map<std::string, std::set<std::string>> models_by_machine;
    for (const auto& group : study) {
        if (const auto& result = group.pools.front().result(); crosses_pcie(result)) {
            models_by_machine[machine_key(result)].insert(gpu_model(result));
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
    add_machines_to_titles(study);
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
    const auto conditions = conditions_key(latest.result);
    const auto pools = pools_of(members);
    const auto holds_latest = [&](const Pool& pool) { return std::ranges::count(pool.runs, &latest) > 0; };
    // Of a slot's pools, the one under the same conditions is the fairest, and after that the newest.
    const auto merit = [&](const Pool* pool) {
        return std::tuple(holds_latest(*pool), conditions_key(pool->result()) == conditions,
                          pool->runs.back()->result.time);
    };
    std::map<std::string, const Pool*> best;
    for (const auto& pool : pools) {
        auto& chosen = best[place_of(pool.result())];
        chosen = chosen == nullptr || merit(&pool) > merit(chosen) ? &pool : chosen;
    }
    Group group;
    group.title = platform_name(latest.result);
    for (const auto& pool : pools) {
        if (best[place_of(pool.result())] == &pool) {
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
    return group;
}

}  // namespace slotbench::analysis
