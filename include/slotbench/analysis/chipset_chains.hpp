#pragma once

#include <span>
#include <vector>

#include "slotbench/analysis/study.hpp"

namespace slotbench::analysis {

/// What a chipset adds to the latency of the same board's CPU slot.
struct ChipsetCost {
    const Group* group = nullptr;
    const Comparison* comparison = nullptr;
    const Difference* latency = nullptr;
};

struct ChipsetChain {
    ChipsetCost one_chip;
    ChipsetCost two_chips;
};

/// Each slot behind two chipset chips, with a quicker one behind one: of the same board, or else of a board with the
/// same chip and GPU model.
std::vector<ChipsetChain> chipset_chains(std::span<const Group> groups);

}  // namespace slotbench::analysis
