#pragma once

#include <span>

#include "slotbench/analysis/pool.hpp"

namespace slotbench::analysis {

/// What a machine's saved runs say of the label of a new one. Each is the newest such run, or null.
struct LabelHistory {
    const Run* same_slot = nullptr;   ///< the last run of this slot
    const Run* same_label = nullptr;  ///< the last run of another slot, which still has this label
};

LabelHistory label_history(const results::Result& latest, std::span<const Run> saved);

}  // namespace slotbench::analysis
