#include "slotbench/stats/stopping.hpp"

#include <cmath>

#include "slotbench/stats/estimate.hpp"

namespace slotbench::stats {

std::optional<Stop> StoppingRule::check(std::span<const double> samples, std::chrono::duration<double> elapsed) const {
    if (samples.size() >= samples_for_precision) {
        const auto now = estimate(samples);
        if (now.half_width && *now.half_width <= precision * std::abs(now.value)) {
            return Stop::precision;
        }
    }
    if (elapsed >= budget && samples.size() >= least_samples) {
        return Stop::time_budget;
    }
    return std::nullopt;
}

}  // namespace slotbench::stats
