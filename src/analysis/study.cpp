#include "slotbench/analysis/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/slot_history.hpp"

namespace slotbench::analysis {
namespace {

/// Other slots are set against the fairest pool of the baseline slot, and that slot's own pools against its first.
void compare_with_baseline(Group& group) {
    const auto& first = group.pools.front();
    SlotHistory baselines;
    for (const auto& pool : group.pools) {
        if (is_same_slot(pool.result(), first.result())) {
            baselines.add(pool);
        }
    }
    for (const auto& pool : std::span(group.pools).subspan(1)) {
        const bool in_baseline_slot = is_same_slot(pool.result(), first.result());
        group.comparisons.push_back(compare_pools(in_baseline_slot ? first : baselines.fairest_against(pool), pool));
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

bool may_be_one_machine(const results::Result& a, const results::Result& b) {
    return crosses_pcie(a) && hardware_key(a) == hardware_key(b) && machine_key(a) != machine_key(b) &&
           !is_same_slot(a, b);
}

/// More than two like machines are a fleet.
void warn_of_two_ids(Study& study) {
    std::map<std::string, std::vector<Group*>> alike;
    for (auto& group : study) {
        alike[hardware_key(group.pools.front().result())].push_back(&group);
    }
    for (const auto& [key, groups] : alike) {
        if (groups.size() == 2 && groups[0]->comparisons.empty() && groups[1]->comparisons.empty() &&
            may_be_one_machine(groups[0]->pools.front().result(), groups[1]->pools.front().result())) {
            groups[1]->warnings.push_back(two_ids_warning());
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
    std::map<std::string, SlotHistory> by_place;
    for (const auto& pool : pools) {
        by_place[place_of(pool.result())].add(pool);
    }
    std::set<const Pool*> chosen;
    for (const auto& [place, history] : by_place) {
        chosen.insert(place == place_of(latest.result) ? &newest : &history.fairest_against(newest));
    }
    Group group;
    group.title = platform_name(latest.result);
    for (const auto& pool : pools) {
        if (chosen.contains(&pool)) {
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
    const auto may_be_here = [&](const Run& run) { return may_be_one_machine(run.result, latest.result); };
    if (group.comparisons.empty() && std::ranges::any_of(saved, may_be_here)) {
        group.warnings.push_back(two_ids_warning());
    }
    return group;
}

}  // namespace slotbench::analysis
