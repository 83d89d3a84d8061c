#include "slotbench/stats/estimate.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "slotbench/stats/order.hpp"

namespace slotbench::stats {
namespace {

using StudentT =
    boost::math::students_t_distribution<double,
                                         boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

/// Few, long batches are nearly independent even where single samples are not.
double batch_means_half_width(std::span<const double> values) {
    const auto batches = std::min<std::size_t>(8, values.size());
    std::vector<double> means;
    for (std::size_t batch = 0; batch < batches; ++batch) {
        const auto first = batch * values.size() / batches;
        means.push_back(mean(values.subspan(first, (batch + 1) * values.size() / batches - first)));
    }
    const auto count = static_cast<double>(batches);
    return student_t_95(count - 1) * std::sqrt(variance(means) / count);
}

/// Covers series too short for batching, by counting how many independent samples an AR(1) series is worth.
double autoregressive_half_width(std::span<const double> values) {
    const double centre = mean(values);
    const double spread = variance(values);
    const auto count = static_cast<double>(values.size());
    if (spread <= 0) {
        return 0;
    }
    double neighbours = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        neighbours += (values[i] - centre) * (values[i - 1] - centre);
    }
    const double observed = neighbours / (spread * (count - 1));
    // The observed correlation is biased low, and erring low costs more coverage than erring high gives back.
    const double doubt = 0.5 * std::sqrt(std::max(0.0, 1 - observed * observed) / count);
    const double correlation = std::clamp(observed + (1 + 3 * observed) / count + doubt, 0.0, 0.99);
    const double independent = std::max(std::min(3.0, count), count * (1 - correlation) / (1 + correlation));
    // Correlated samples also huddle round their own mean, so their variance understates the true one.
    return student_t_95(independent - 1) * std::sqrt(spread * (count - 1) / count / (independent - 1));
}

}  // namespace

double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(std::span<const double> values) {
    if (values.size() < 2) {
        return 0;
    }
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values) {
        squares += (value - centre) * (value - centre);
    }
    return squares / static_cast<double>(values.size() - 1);
}

double student_t_95(double degrees_of_freedom) {
    // Asked after every sample and slow to compute, so it is remembered, in fine steps of 1 / degrees_of_freedom.
    constexpr double steps = 2520;
    thread_local std::map<double, double> known;
    const double step = std::max(0.001, std::round(steps / std::max(1.0, degrees_of_freedom)));
    return known.contains(step) ? known[step] : (known[step] = quantile(StudentT(steps / step), 0.975));
}

double two_sided_p(double t, double degrees_of_freedom) {
    return 2 * cdf(StudentT(std::max(1.0, degrees_of_freedom)), -std::abs(t));
}

Estimate estimate(std::span<const double> samples, double trim) {
    if (samples.empty()) {
        throw std::invalid_argument("an estimate needs at least one sample");
    }
    const auto ordered = sorted(samples);
    const auto cut = static_cast<std::size_t>(trim * static_cast<double>(ordered.size()));
    const auto kept = std::span(ordered).subspan(cut, ordered.size() - 2 * cut);
    const double value = std::clamp(mean(kept), kept.front(), kept.back());
    if (samples.size() < 2) {
        return {value, std::nullopt};
    }
    // A trimmed mean varies as the mean of the winsorized samples does, over the share kept.
    std::vector<double> winsorized;
    for (const double sample : samples) {
        winsorized.push_back(std::clamp(sample, kept.front(), kept.back()));
    }
    const double share_kept = static_cast<double>(kept.size()) / static_cast<double>(samples.size());
    return {value, std::max(batch_means_half_width(winsorized), autoregressive_half_width(winsorized)) / share_kept};
}

}  // namespace slotbench::stats
