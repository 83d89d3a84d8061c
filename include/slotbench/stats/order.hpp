#pragma once

#include <span>
#include <vector>

namespace slotbench::stats {

std::vector<double> sorted(std::span<const double> values);

/// The value below which `fraction` of the sorted, non-empty values lie, interpolated between neighbours.
double quantile(std::span<const double> sorted_values, double fraction);

double median(std::span<const double> values);

/// The median distance from the median, unscaled.
double median_absolute_deviation(std::span<const double> values);

/// Five standard deviations, in that unit. Normal noise passes it on one side about once in three million values.
inline constexpr double outlier_mads = 5 * 1.4826;

/// Whether the values fall in two well-separated groups, each with at least a tenth of them. No single figure
/// describes such samples.
bool has_two_clusters(std::span<const double> values);

}  // namespace slotbench::stats
