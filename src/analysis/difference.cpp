#include "slotbench/analysis/difference.hpp"

#include <algorithm>
#include <array>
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

double least_variance(const Figure& side) {
    return side.within_variance + squared(side.floor() * side.value);
}

SideVariance side_variance(const Figure& side, const Figure& opposite) {
    const auto runs = static_cast<double>(side.independent_runs);
    if (has_measured_spread(side)) {
        const double variance = std::max(side.between_variance, side.within_variance) / runs;
        return {variance, variance, runs - 1};
    }
    // The floor is a least value: a wider spread, seen in two runs or on the opposite side, counts instead.
    const double least = least_variance(side);
    const double lent =
        has_measured_spread(opposite) ? opposite.between_variance * squared(side.value / opposite.value) : 0;
    const double excess = std::max(0.0, std::max(side.between_variance, lent) - least);
    return {(least + excess) / runs, excess / runs,
            lent > side.between_variance ? static_cast<double>(opposite.independent_runs - 1) : 1};
}

/// Welch's test knows almost nothing of the spread of two or three runs, so one more run could hide a difference that
/// one run a side showed plainly. The sides are plainly apart if the gap between their nearest runs is beyond the
/// floor, and is either twice the wider side's range or a fifth of the value.
std::optional<double> plain_gap(const Figure& baseline, const Figure& other, double floor_margin) {
    constexpr double plain_share = 0.2;
    const auto [low, high] = (baseline.value < other.value ? baseline : other).extremes();
    const auto [far_low, far_high] = (baseline.value < other.value ? other : baseline).extremes();
    const double gap = far_low - high;
    const bool plain =
        gap > floor_margin && (gap > 2 * std::max(high - low, far_high - far_low) || gap > plain_share * high);
    return plain ? std::optional(gap) : std::nullopt;
}

}  // namespace

std::string_view outcome_name(Outcome outcome) {
    constexpr std::array names{"published", "within_noise", "inconclusive", "borderline", "real"};
    return names.at(static_cast<std::size_t>(outcome));
}

Outcome Difference::outcome() const {
    if (!half_width || significant || excludes_zero() == true) {
        return !half_width ? Outcome::published : significant ? Outcome::real : Outcome::borderline;
    }
    const bool scattered =
        baseline->disagree || other->disagree || std::abs(delta) > floor_margin || *half_width > 3 * floor_margin;
    return scattered ? Outcome::inconclusive : Outcome::within_noise;
}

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
    const double floor_error = std::sqrt(least_variance(baseline) + least_variance(other));
    difference.floor_margin = stats::student_t_95(as_good_as_known) * floor_error;
    const auto gap = plain_gap(baseline, other, difference.floor_margin);
    const double gap_p_value = gap ? stats::two_sided_p(*gap / floor_error, as_good_as_known) : 1;
    if (baseline.disagree || other.disagree || (gap && difference.excludes_zero() == false)) {
        // No mean stands for these runs. The interval reaches the nearest pair of them, and the furthest if it can.
        const auto ours = baseline.extremes();
        const auto theirs = other.extremes();
        const double reach =
            std::max(theirs[1] - ours[0] - difference.delta, difference.delta - (theirs[0] - ours[1])) +
            difference.floor_margin;
        const double size = std::abs(difference.delta);
        difference.half_width = !gap           ? std::max(reach, size)
                                : reach < size ? reach
                                               : size - *gap + difference.floor_margin;
        difference.p_value = 1;
    }
    difference.p_value = std::min(difference.p_value, gap_p_value);
    return difference;
}

}  // namespace slotbench::analysis
