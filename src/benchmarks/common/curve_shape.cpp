#include "slotbench/benchmarks/curve_shape.hpp"

#include <algorithm>
#include <limits>

#include "slotbench/base/sizes.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

struct Reading {
    std::uint64_t size_bytes;
    double value;
};

std::vector<Reading> readings_of(const std::vector<results::Point>& points) {
    std::vector<Reading> readings;
    for (const auto& point : points) {
        if (point.size_bytes && point.value) {
            readings.push_back({*point.size_bytes, *point.value});
        }
    }
    return readings;
}

}  // namespace

std::optional<double> l2_plateau(const std::vector<results::Point>& points) {
    const auto readings = readings_of(points);
    if (readings.empty() || readings.back().size_bytes < 64 * MiB) {
        return std::nullopt;
    }
    std::vector<double> cached;
    for (const auto& reading : readings) {
        if (reading.size_bytes >= 512 * KiB && reading.value > 1.3 * readings.back().value) {
            cached.push_back(reading.value);
        }
    }
    // The first of them still have some L1 hits, and the last some misses.
    const auto width = std::min<std::size_t>(3, cached.size());
    std::optional<double> level;
    double least_ratio = std::numeric_limits<double>::max();
    for (std::size_t first = 0; width > 0 && first + width <= cached.size(); ++first) {
        const auto run = std::span(cached).subspan(first, width);
        if (const double ratio = std::ranges::max(run) / std::ranges::min(run); ratio < least_ratio) {
            least_ratio = ratio;
            level = results::rounded(stats::median(run));
        }
    }
    return level;
}

std::optional<std::uint64_t> overtakes_at(const std::vector<results::Point>& challenger,
                                          const std::vector<results::Point>& other) {
    const auto rivals = readings_of(other);
    std::optional<std::uint64_t> ahead_since;
    for (const auto& reading : readings_of(challenger)) {
        const auto rival = std::ranges::find(rivals, reading.size_bytes, &Reading::size_bytes);
        if (rival != rivals.end()) {
            ahead_since =
                reading.value > rival->value ? std::optional(ahead_since.value_or(reading.size_bytes)) : std::nullopt;
        }
    }
    return ahead_since;
}

}  // namespace slotbench::benchmarks
