#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/study.hpp"

namespace slotbench::analysis {
namespace {

/// A later label may stand for a riser, and a run on a degraded link is no fair sample of its slot.
auto fairness_of(const Pool& candidate, const Pool& other, const std::string& first_label) {
    const auto is_shared = [&](const Figure& figure) { return candidate.find(figure.key.name) != nullptr; };
    const auto is_by_another_method = [&](const Figure& figure) {
        return is_shared(figure) && candidate.find(figure.key.name)->method != figure.method;
    };
    const auto& result = candidate.result();
    const auto ours = conditions_of(result);
    const auto theirs = conditions_of(other.result());
    return std::tuple(other.find(main_benchmark) != nullptr && candidate.find(main_benchmark) != nullptr,
                      std::ranges::any_of(other.figures, is_shared),
                      measuring_options_of(result) == measuring_options_of(other.result()),
                      std::ranges::none_of(other.figures, is_by_another_method),
                      result.slot ? result.slot->link.load.gb_per_s().value_or(0) : 0, slot_name(result) == first_label,
                      std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0, std::plus(), std::equal_to()),
                      time_of(candidate.runs.back()->result));
}

/// The pools of one slot, of which one must be chosen to stand against another slot.
struct SlotHistory {
    std::vector<const Pool*> pools;
    std::map<Conditions, std::vector<const Pool*>> by_conditions;

    void add(const Pool& pool) {
        pools.push_back(&pool);
        by_conditions[conditions_of(pool.result())].push_back(&pool);
    }

    /// The one that shares the most with `other`, so that the least else can be the cause of a difference.
    const Pool& fairest_against(const Pool& other) {
        constexpr std::ptrdiff_t few = 16;  // or a long history would cost its square
        std::vector candidates{pools.front()};
        for (const auto* list : {&pools, &by_conditions[conditions_of(other.result())]}) {
            candidates.insert(candidates.end(), list->end() - std::min(std::ssize(*list), few), list->end());
        }
        return *std::ranges::max(candidates, {}, [&](const Pool* each) {
            return fairness_of(*each, other, slot_name(pools.front()->result()));
        });
    }
};

}  // namespace

void compare_with_baseline(Group& group) {
    const auto& first = group.pools.front();
    SlotHistory baselines;
    for (const auto& pool : group.pools) {
        if (is_same_slot(pool.result(), first.result()) && !pool.runs.front()->is_unmeasured()) {
            baselines.add(pool);
        }
    }
    for (const auto& pool : std::span(group.pools).subspan(1)) {
        if (pool.runs.front()->is_unmeasured()) {
            continue;
        }
        if (!is_same_slot(pool.result(), first.result())) {
            group.comparisons.push_back(compare_pools(baselines.fairest_against(pool), pool));
        } else {  // within one slot the question is what changed, so the earlier is the baseline
            const bool is_earlier = time_of(pool.runs.back()->result) < time_of(first.runs.back()->result) &&
                                    time_of(pool.result()) < time_of(first.result());
            group.comparisons.push_back(is_earlier ? compare_pools(pool, first) : compare_pools(first, pool));
        }
    }
    for (const auto& pool : group.pools) {
        std::ranges::move(compare_paths(pool), std::back_inserter(group.comparisons));
    }
}

Group compared_with_other_slots(const Run& latest, const std::vector<Pool>& pools) {
    const auto place_of = [](const results::Result& result) {
        return std::pair(position_of(result), slot_name(result));
    };
    const auto holds_latest = [&](const Pool& pool) { return std::ranges::count(pool.runs, &latest) > 0; };
    const auto& newest = *std::ranges::find_if(pools, holds_latest);
    std::map<std::pair<Position, std::string>, SlotHistory> by_place;
    for (const auto& pool : pools) {
        by_place[place_of(pool.result())].add(pool);
    }
    std::set<const Pool*> chosen;
    for (auto& [place, history] : by_place) {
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
    return group;
}

}  // namespace slotbench::analysis
