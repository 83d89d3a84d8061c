#include "slotbench/analysis/slot_history.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "slotbench/analysis/comparison.hpp"
#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/identity.hpp"

namespace slotbench::analysis {
namespace {

/// A later label may stand for a riser, and a run on a degraded link is no fair sample of its slot.
auto fairness_of(const Pool& candidate, const Pool& other, const std::string& first_label) {
    const auto is_shared = [&](const Figure& figure) { return candidate.find(figure.key.name) != nullptr; };
    const auto is_by_another_method = [&](const Figure& figure) {
        return is_shared(figure) && method_key(candidate.find(figure.key.name)->entry()) != method_key(figure.entry());
    };
    const auto& result = candidate.result();
    const auto ours = conditions_of(result);
    const auto theirs = conditions_of(other.result());
    return std::tuple(other.find(main_benchmark) != nullptr && candidate.find(main_benchmark) != nullptr,
                      std::ranges::any_of(other.figures, is_shared),
                      measuring_options_key(result) == measuring_options_key(other.result()),
                      std::ranges::none_of(other.figures, is_by_another_method),
                      result.slot ? result.slot->link.load.gb_per_s().value_or(0) : 0, slot_name(result) == first_label,
                      std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0, std::plus(), std::equal_to()),
                      candidate.runs.back()->result.time);
}

}  // namespace

void SlotHistory::add(const Pool& pool) {
    pools_.push_back(&pool);
    by_conditions_[conditions_key(pool.result())].push_back(&pool);
}

const Pool& SlotHistory::fairest_against(const Pool& other) const {
    const auto* fairest = pools_.front();
    const auto first_label = slot_name(fairest->result());
    auto best = fairness_of(*fairest, other, first_label);
    const auto weigh_last_few = [&](std::span<const Pool* const> pools) {
        constexpr std::size_t few = 16;  // or a long history would cost its square
        for (const auto* candidate : pools.last(std::min(pools.size(), few))) {
            if (auto fairness = fairness_of(*candidate, other, first_label); fairness > best) {
                best = std::move(fairness);
                fairest = candidate;
            }
        }
    };
    weigh_last_few(pools_);
    if (const auto matching = by_conditions_.find(conditions_key(other.result())); matching != by_conditions_.end()) {
        weigh_last_few(matching->second);
    }
    return *fairest;
}

}  // namespace slotbench::analysis
