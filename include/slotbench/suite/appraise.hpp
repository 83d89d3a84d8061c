#pragma once

#include <optional>

#include "slotbench/results/result.hpp"

namespace slotbench::suite {

/// Adds what a finished benchmark's figures imply: its share of a link that carries `link_gb_per_s` each way, and
/// warnings where they are unstable or cannot be true.
void appraise(results::Benchmark& benchmark, std::optional<double> link_gb_per_s);

/// Notes in each DMA benchmark the size from which it beats the CPU's copying, where both have a curve.
void note_crossovers(results::Result& result);

}  // namespace slotbench::suite
