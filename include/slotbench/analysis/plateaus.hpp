#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "slotbench/results/point.hpp"

namespace slotbench::analysis {

/// Neighbouring sizes that gave nearly the same value.
struct Plateau {
    std::uint64_t first_bytes = 0;
    std::uint64_t last_bytes = 0;
    double value = 0;  ///< their median
};

/// The flat stretches, of two points or more, of a curve in rising size. Cold points say nothing of caches, and are
/// left out.
std::vector<Plateau> plateaus_of(std::span<const results::Point> curve);

}  // namespace slotbench::analysis
