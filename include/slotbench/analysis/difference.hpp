#pragma once

#include <optional>

#include "slotbench/analysis/pool.hpp"

namespace slotbench::analysis {

/// `borderline` passes its own test, as one of many benchmarks may by chance. `inconclusive` does not, but the runs
/// scatter too widely to rule a difference out.
enum class Outcome { published, within_noise, inconclusive, borderline, real };
std::string_view outcome_name(Outcome outcome);

/// How one headline differs from another in the same unit.
struct Difference {
    const Figure* baseline = nullptr;
    const Figure* other = nullptr;
    double delta = 0;                  ///< other less baseline
    std::optional<double> half_width;  ///< of delta's 95 % interval; nothing where a figure is published
    double p_value = 1;                ///< the chance of so large a difference between equal slots
    bool significant = false;          ///< sure enough for a finding, given how many benchmarks were tested
    double floor_margin = 0;           ///< the half width that one run a side would have, by the floor alone

    [[nodiscard]] Outcome outcome() const;
    [[nodiscard]] double ratio() const { return other->value / baseline->value; }
    /// By what share of the baseline the other is worse; negative where it is better.
    [[nodiscard]] double worse_by() const { return (baseline->lower_is_better() ? delta : -delta) / baseline->value; }
    /// Whether the interval leaves out zero; nothing where there is no interval.
    [[nodiscard]] std::optional<bool> excludes_zero() const;
    /// Whether a side is hedged, as in "about 550".
    [[nodiscard]] bool approximate() const;
};

/// Runs of a side below which the run-to-run floor applies.
inline constexpr std::size_t runs_to_measure_spread = 3;

/// Welch's interval over the runs of each side, unless they lie so far apart that the nearest two decide.
/// `significant` is left for the caller, who knows the other benchmarks.
Difference difference_of(const Figure& baseline, const Figure& other);

}  // namespace slotbench::analysis
