#pragma once

#include <optional>
#include <span>
#include <vector>

#include "slotbench/results/point.hpp"
#include "slotbench/stats/estimate.hpp"
#include "slotbench/stats/stopping.hpp"

namespace slotbench::results {

/// Six significant digits are beyond any measurement here, and short in a file.
double rounded(double value, int digits = 6);

/// The point that these samples, in time order, stand for. Throws Error(failed) unless all are finite and there is one.
Point point_from(std::span<const double> samples, std::optional<stats::Stop> stop = std::nullopt,
                 double trim = stats::default_trim);

/// A point without a value.
Point skipped_point(std::uint64_t size_bytes, std::string reason);

Percentiles percentiles_of(std::span<const double> values);

/// Bins of equal ratio that cover all the values; those at or below zero count in the first.
std::vector<Bin> histogram_of(std::span<const double> values);

}  // namespace slotbench::results
