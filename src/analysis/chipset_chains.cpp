#include "slotbench/analysis/chipset_chains.hpp"

#include <algorithm>
#include <tuple>

#include "slotbench/analysis/identity.hpp"

namespace slotbench::analysis {
namespace {

std::vector<ChipsetCost> costs_behind(std::span<const Group> groups, std::uint32_t chips) {
    std::vector<ChipsetCost> costs;
    for (const auto& group : groups) {
        for (const auto& comparison : group.comparisons) {
            const auto step = chipset_step(comparison);
            const auto* latency = comparison.find(main_benchmark);
            if (step && step->whole && step->hops == chips && latency != nullptr && latency->delta > 0 &&
                (latency->significant || latency->other->published) && latency->other->unit() == "ns") {
                costs.push_back({&group, &comparison, latency});
            }
        }
    }
    return costs;
}

auto kind_of(const ChipsetCost& cost) {
    const auto& result = cost.comparison->other->result();
    const auto first_chip = result.slot && result.slot->route.size() > 2 ? result.slot->route[1] : "";
    return std::tuple(first_chip, gpu_of(result), result.source);
}

}  // namespace

std::vector<ChipsetChain> chipset_chains(std::span<const Group> groups) {
    const auto singles = costs_behind(groups, 1);
    std::vector<ChipsetChain> chains;
    for (const auto& two : costs_behind(groups, 2)) {
        auto one = std::ranges::find(singles, two.group, &ChipsetCost::group);
        if (one == singles.end() && !std::get<0>(kind_of(two)).empty()) {
            one = std::ranges::find(singles, kind_of(two), kind_of);
        }
        if (one != singles.end() && one->latency->delta < two.latency->delta) {
            chains.push_back({*one, two});
        }
    }
    return chains;
}

}  // namespace slotbench::analysis
