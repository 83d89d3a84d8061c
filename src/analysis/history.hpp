#pragma once

#include <vector>

#include "slotbench/analysis/pool.hpp"

// One GPU over time.

namespace slotbench::analysis {

/// The runs at one PCI address of one machine, the earliest first. Never empty.
using History = std::vector<const Run*>;

/// Whether files that name no machine are each taken for a machine of their own, or for one.
enum class Unnamed { apart, together };

/// In the order of the machines. Published results are left out.
std::vector<History> histories_of(std::vector<const Run*> runs, Unnamed unnamed);

/// How the GPU is now: its newest run, with the earlier ones under the same conditions and on the same link. A
/// benchmark whose newest attempt gave no reliable headline has no figure, so that an old one cannot pass for it.
/// Where the runs disagree, the newest stands alone.
Pool present_state_of(const History& history);

/// The newest attempt at each benchmark in a pool.
std::vector<std::pair<const Run*, const results::Benchmark*>> newest_attempts(const Pool& pool);

}  // namespace slotbench::analysis
