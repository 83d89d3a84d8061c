#include "slotbench/analysis/findings.hpp"

#include <algorithm>

#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {

std::vector<Plateau> plateaus_of(std::span<const results::Point> curve) {
    constexpr double widest_ratio = 1.2;
    std::vector<std::uint64_t> sizes;
    std::vector<double> values;
    for (const auto& point : curve) {
        if (point.size_bytes && point.value && point.cold != true) {
            sizes.push_back(*point.size_bytes);
            values.push_back(*point.value);
        }
    }
    std::vector<Plateau> plateaus;
    for (std::size_t first = 0, end = 0; first < values.size(); first = end) {
        // Each point is held to the median of those before it, so that one on the slope up cannot cut the plateau in
        // two.
        double level = values[first];
        for (end = first + 1;
             end < values.size() && std::max(level, values[end]) <= widest_ratio * std::min(level, values[end]);
             ++end) {
            constexpr std::size_t most_neighbours = 32;  // or a long curve would cost its square
            level = stats::median(std::span(values).first(end + 1).last(std::min(end + 1 - first, most_neighbours)));
        }
        if (end - first >= 2) {
            plateaus.push_back({sizes[first], sizes[end - 1], level});
        }
    }
    return plateaus;
}

}  // namespace slotbench::analysis
