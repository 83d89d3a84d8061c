#include "slotbench/analysis/difference.hpp"

#include <algorithm>
#include <cmath>

#include "slotbench/stats/estimate.hpp"

namespace slotbench::analysis {
namespace {

double squared(double value) {
    return value * value;
}

/// The variance of one side's mean.
struct SideVariance {
    double total = 0;
    double estimated = 0;  ///< the part that rests on the spread of a few runs
    double degrees_of_freedom = 1;

    [[nodiscard]] double welch_term() const { return squared(estimated) / degrees_of_freedom; }
};

bool has_measured_spread(const Figure& figure) {
    return figure.independent_runs >= runs_to_measure_spread && figure.between_variance > 0;
}

SideVariance side_variance(const Figure& side, const Figure& opposite) {
    const auto runs = static_cast<double>(side.independent_runs);
    if (has_measured_spread(side)) {
        const double variance = std::max(side.between_variance, side.within_variance) / runs;
        return {variance, variance, runs - 1};
    }
    // The floor is a least value: a wider spread, seen in two runs or on the opposite side, counts instead.
    const double least = side.within_variance + squared(side.spec().floor_percent / 100 * side.value);
    const double lent =
        has_measured_spread(opposite) ? opposite.between_variance * squared(side.value / opposite.value) : 0;
    const double excess = std::max(0.0, std::max(side.between_variance, lent) - least);
    return {(least + excess) / runs, excess / runs,
            lent > side.between_variance ? static_cast<double>(opposite.independent_runs - 1) : 1};
}

}  // namespace

std::optional<bool> Difference::excludes_zero() const {
    return half_width ? std::optional(std::abs(delta) > *half_width) : std::nullopt;
}

bool Difference::approximate() const {
    const auto hedged = [](const Figure* figure) { return !figure->point.qualifier.empty() || figure->point.range; };
    return hedged(baseline) || hedged(other);
}

Difference difference_of(const Figure& baseline, const Figure& other) {
    Difference difference{.baseline = &baseline, .other = &other, .delta = other.value - baseline.value};
    if (baseline.published || other.published) {
        return difference;
    }
    constexpr double as_good_as_known = 1e6;
    constexpr double widest = 1e18;
    const auto first = side_variance(baseline, other);
    const auto second = side_variance(other, baseline);
    const double variance = first.total + second.total;
    if (!(variance < squared(widest))) {
        difference.half_width = widest;
        return difference;
    }
    const double terms = first.welch_term() + second.welch_term();
    const double degrees_of_freedom =
        terms > 0 ? std::min(squared(variance) / terms, as_good_as_known) : as_good_as_known;
    difference.half_width = stats::student_t_95(degrees_of_freedom) * std::sqrt(variance);
    difference.p_value = stats::two_sided_p(difference.delta / std::sqrt(variance), degrees_of_freedom);
    return difference;
}

}  // namespace slotbench::analysis
