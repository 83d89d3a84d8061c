#pragma once

#include <chrono>
#include <optional>
#include <span>

namespace slotbench::stats {

enum class Stop { precision, time_budget };

/// When to stop sampling.
struct StoppingRule {
    double precision = 0.005;  ///< the half width of the 95 % interval, as a share of the value
    std::chrono::duration<double> budget{0.1};
    std::size_t samples_for_precision = 16;  ///< with fewer, a narrow interval is often luck
    std::size_t least_samples = 4;           ///< taken even past the budget

    [[nodiscard]] std::optional<Stop> check(std::span<const double> samples,
                                            std::chrono::duration<double> elapsed) const;
};

}  // namespace slotbench::stats
