#pragma once

#include <optional>
#include <span>
#include <vector>

#include "slotbench/analysis/study.hpp"

// Which faults are present, and which a newer run has cleared.

namespace slotbench::analysis {

/// The run's first fault: among its warnings, a benchmark that went wrong, or a degraded link.
std::optional<results::Warning> fault_in(const Run& run);

/// Whether `later`, of the same GPU, has no fault though it would have shown those of `earlier`.
bool clears(const Run& later, const Run& earlier);

/// Fills in Pool::cleared from these runs, whatever group they are in.
void mark_cleared_faults(std::span<Group> groups, const std::vector<const Run*>& runs);

/// A fault of the newest run, or damaged data in any, that no newer run has cleared.
bool has_fault(const Pool& pool);

/// Whether all its runs show the slot as it was before a repair.
bool is_before_repair(const Pool& pool);

}  // namespace slotbench::analysis
