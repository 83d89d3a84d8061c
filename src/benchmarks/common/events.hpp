#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "slotbench/results/benchmark.hpp"

// For benchmarks that time single events.

namespace slotbench::benchmarks {

/// The ticks between successive readings of a shader clock. RADV's has only 20 bits on some GPUs.
std::vector<double> ticks_between(std::span<const std::uint32_t> readings);

/// Gives the benchmark the percentiles and histogram of all the events. Its headline, which was sampled as the same
/// percentile of each batch, is moved to `pooled_value` with its interval.
void describe_events(results::Benchmark& out, std::span<const double> events_ns, results::Point by_batch,
                     double results::Percentiles::*pooled_value);

}  // namespace slotbench::benchmarks
