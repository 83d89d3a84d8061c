#pragma once

#include <optional>
#include <vector>

#include "slotbench/results/benchmark.hpp"

// What can be read from the shape of a finished curve. All pure.

namespace slotbench::benchmarks {

/// The read bandwidth of the flattest three sizes that are too large for L1 and still well above the curve's far end.
/// Nothing if the curve stops short of 64 MiB, or the GPU holds no such size in a cache.
std::optional<double> l2_plateau(const std::vector<results::Point>& points);

/// The smallest size from which `challenger` is ahead at every size that both measured.
std::optional<std::uint64_t> overtakes_at(const std::vector<results::Point>& challenger,
                                          const std::vector<results::Point>& other);

}  // namespace slotbench::benchmarks
