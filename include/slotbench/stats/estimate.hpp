#pragma once

#include <optional>
#include <span>

namespace slotbench::stats {

struct Estimate {
    double value = 0;
    std::optional<double> half_width;  ///< of the 95 % interval; nothing for a single sample
};

/// The share of samples at each end that an estimate sets aside by default, so that a preempted one cannot move it.
inline constexpr double default_trim = 0.1;

double mean(std::span<const double> values);

/// The sample variance; 0 for fewer than two values.
double variance(std::span<const double> values);

/// The factor that turns a standard error into the half width of a 95 % interval.
double student_t_95(double degrees_of_freedom);

/// The chance that Student's t lies further from zero than this, on either side.
double two_sided_p(double t, double degrees_of_freedom);

/// The trimmed mean of non-empty samples in time order, with an interval that allows for correlated neighbours.
Estimate estimate(std::span<const double> samples, double trim = default_trim);

}  // namespace slotbench::stats
