#include "events.hpp"

#include <algorithm>

#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {

std::vector<double> ticks_between(std::span<const std::uint32_t> readings) {
    constexpr std::uint32_t short_mask = (1U << 20U) - 1;
    const bool is_short = std::ranges::all_of(readings, [](std::uint32_t reading) { return reading <= short_mask; });
    std::vector<double> ticks;
    for (std::size_t index = 1; index < readings.size(); ++index) {
        ticks.push_back((readings[index] - readings[index - 1]) & (is_short ? short_mask : ~0U));
    }
    return ticks;
}

void describe_events(results::Benchmark& out, std::span<const double> events_ns, results::Point by_batch,
                     double results::Percentiles::*pooled_value) {
    const auto percentiles = results::percentiles_of(events_ns);
    const double value = percentiles.*pooled_value;
    if (by_batch.ci95) {
        const double half_width = ((*by_batch.ci95)[1] - (*by_batch.ci95)[0]) / 2;
        by_batch.ci95 = {results::rounded(value - half_width), results::rounded(value + half_width)};
    }
    by_batch.value = value;
    out.headline = std::move(by_batch);
    out.percentiles = percentiles;
    out.histogram = results::histogram_of(events_ns);
}

}  // namespace slotbench::benchmarks
