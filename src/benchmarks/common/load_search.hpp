#pragma once

#include <functional>

#include "slotbench/base/error.hpp"
#include "slotbench/results/point.hpp"

// Finds how many streaming threads put a given load on the link. It knows no GPU, only a function that measures.

namespace slotbench::benchmarks {

/// The streaming threads used up their buffer before the chase ended, so the load was not held throughout.
class RanDry : public Unsupported {
public:
    RanDry() : Unsupported("the load could not be held for the length of a chase") {}
};

struct LoadLevel {
    std::uint32_t threads;
    results::Point point;

    [[nodiscard]] double gb_per_s() const { return point.load_gb_per_s.value_or(0); }
};

/// Gives a point with its `load_gb_per_s`. It may throw RanDry.
using MeasureLoad = std::function<results::Point(std::uint32_t threads)>;

/// Starts from no load, and doubles the threads until the link gives no more. Throws RanDry if it saw no peak.
std::vector<LoadLevel> climb_to_peak(const MeasureLoad& measure);

/// Narrows in on the threads that draw `wanted_gb_per_s`, which is above 0 and at most the peak of those levels.
std::uint32_t threads_drawing(double wanted_gb_per_s, const std::vector<LoadLevel>& levels, const MeasureLoad& measure);

}  // namespace slotbench::benchmarks
