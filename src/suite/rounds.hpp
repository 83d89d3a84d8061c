#pragma once

#include "slotbench/results/benchmark.hpp"

namespace slotbench::suite {

enum class When { earlier, later };

/// Adds another round's samples to a benchmark's headline, in time order, so that its interval takes in the drift
/// between them. A round that met wrong data or lost the device replaces the benchmark; one that gave no figure for
/// another reason, or was measured another way, is passed over.
void add_round(results::Benchmark& benchmark, const results::Benchmark& round, When when, double precision_percent);

}  // namespace slotbench::suite
