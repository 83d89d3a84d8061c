#include "slotbench/stats/order.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace slotbench::stats {

std::vector<double> sorted(std::span<const double> values) {
    std::vector<double> copy(values.begin(), values.end());
    std::ranges::sort(copy);
    return copy;
}

double quantile(std::span<const double> sorted_values, double fraction) {
    if (sorted_values.empty()) {
        throw std::invalid_argument("a quantile needs at least one value");
    }
    const double position = fraction * static_cast<double>(sorted_values.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const auto above = std::min(below + 1, sorted_values.size() - 1);
    return std::lerp(sorted_values[below], sorted_values[above], position - static_cast<double>(below));
}

double median(std::span<const double> values) {
    return quantile(sorted(values), 0.5);
}

double median_absolute_deviation(std::span<const double> values) {
    const double centre = median(values);
    std::vector<double> distances;
    for (const double value : values) {
        distances.push_back(std::abs(value - centre));
    }
    return median(distances);
}

bool has_two_clusters(std::span<const double> values) {
    constexpr double least_ratio = 1.5;
    const auto ordered = sorted(values);
    const auto least_group = std::max<std::size_t>(2, (ordered.size() + 9) / 10);
    for (auto split = least_group; split + least_group <= ordered.size(); ++split) {
        if (ordered[split] > least_ratio * ordered[split - 1]) {
            return true;
        }
    }
    return false;
}

}  // namespace slotbench::stats
