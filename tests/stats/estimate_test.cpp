#include "slotbench/stats/estimate.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "slotbench/stats/order.hpp"
#include "slotbench/stats/stopping.hpp"

namespace slotbench::stats {
namespace {

constexpr double true_value = 1000;

/// Noise of 2 % in which each sample keeps `correlation` of the one before.
class CorrelatedSource {
public:
    CorrelatedSource(double correlation, unsigned seed) : correlation_(correlation), random_(seed) {}
    double next() {
        state_ = correlation_ * state_ + std::sqrt(1 - correlation_ * correlation_) * normal_(random_);
        return true_value + 20 * state_;
    }

private:
    double correlation_;
    std::mt19937 random_;
    std::normal_distribution<double> normal_;
    double state_ = normal_(random_);
};

template <class Enough>
double coverage(double correlation, Enough enough) {
    constexpr unsigned trials = 400;
    unsigned covered = 0;
    for (unsigned trial = 0; trial < trials; ++trial) {
        CorrelatedSource source(correlation, trial);
        std::vector<double> samples;
        while (!enough(samples)) {
            std::generate_n(std::back_inserter(samples), 16, [&] { return source.next(); });
        }
        const auto found = estimate(samples);
        covered += std::abs(found.value - true_value) <= found.half_width.value_or(0) ? 1 : 0;
    }
    return static_cast<double>(covered) / trials;
}

TEST(Estimate, IntervalCoversTheTruthOnCorrelatedSamples) {
    for (const double correlation : {0.0, 0.5, 0.8, 0.9}) {
        const double share = coverage(correlation, [](const auto& samples) { return samples.size() >= 128; });
        EXPECT_GE(share, 0.93) << correlation;
        EXPECT_LE(share, 0.995) << correlation;  // nor is it idly wide
    }
}

TEST(Estimate, IntervalStillCoversWhenTheRuleDecidesWhereToStop) {
    const StoppingRule rule{.precision = 0.005, .samples_for_precision = 64};
    for (const double correlation : {0.0, 0.5, 0.8}) {
        EXPECT_GE(coverage(correlation, [&](const auto& samples) { return rule.check(samples, {}).has_value(); }), 0.92)
            << correlation;
    }
}

TEST(Estimate, OnePreemptedSampleDoesNotMoveIt) {
    std::vector<double> samples(20, 100);
    samples[7] = 1e6;
    EXPECT_EQ(estimate(samples).value, 100);
    EXPECT_GT(estimate(samples, 0).value, 1000);
}

TEST(Estimate, OneSampleHasNoInterval) {
    EXPECT_EQ(estimate(std::vector{3.0}).half_width, std::nullopt);
}

TEST(Estimate, StudentsFactorMatchesTheTables) {
    EXPECT_NEAR(student_t_95(1), 12.706, 1e-3);
    EXPECT_NEAR(student_t_95(1.5), 6.017, 1e-3);
    EXPECT_NEAR(two_sided_p(-6.017, 1.5), 0.05, 1e-4);
    EXPECT_NEAR(student_t_95(5), 2.571, 2e-3);
    EXPECT_NEAR(student_t_95(7), 2.365, 1e-3);
    EXPECT_NEAR(student_t_95(30), 2.042, 1e-3);
}

TEST(StoppingRule, SaysWhichLimitEndedTheSampling) {
    const StoppingRule rule;
    const std::vector<double> steady(16, 5.0);
    const std::vector<double> noisy{1, 9, 2, 8, 3, 7};
    EXPECT_EQ(rule.check(steady, {}), Stop::precision);
    EXPECT_EQ(rule.check(std::span(steady).first(8), {}), std::nullopt);
    EXPECT_EQ(rule.check(noisy, {}), std::nullopt);
    EXPECT_EQ(rule.check(noisy, rule.budget), Stop::time_budget);
    EXPECT_EQ(rule.check(std::span(noisy).first(3), 9 * rule.budget), std::nullopt);
}

TEST(Order, TwoClustersAreToldFromOneWithAnOutlier) {
    EXPECT_TRUE(has_two_clusters(std::vector{4.5, 70.0, 4.6, 4.4, 71.0, 4.5, 69.0, 4.5}));
    EXPECT_FALSE(has_two_clusters(std::vector{4.5, 4.7, 4.6, 4.4, 71.0, 4.5, 4.3, 4.5}));
}

TEST(Order, QuantilesInterpolate) {
    EXPECT_DOUBLE_EQ(quantile(std::vector{10.0, 20.0, 40.0}, 0.75), 30);
    EXPECT_DOUBLE_EQ(median_absolute_deviation(std::vector{1.0, 2.0, 4.0, 6.0, 100.0}), 2);
}

RC_GTEST_PROP(Estimate, LiesAmongTheSamplesAndScalesWithThem, ()) {
    const auto whole = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(1, 1'000'000)));
    const std::vector<double> samples(whole.begin(), whole.end());
    auto scaled = samples;
    std::ranges::for_each(scaled, [](double& sample) { sample *= 4; });
    const auto found = estimate(samples);
    RC_ASSERT(found.value >= std::ranges::min(samples));
    RC_ASSERT(found.value <= std::ranges::max(samples));
    RC_ASSERT(found.half_width.value_or(0) >= 0);
    RC_ASSERT(estimate(scaled).value == 4 * found.value);
    RC_ASSERT(estimate(scaled).half_width.value_or(0) == 4 * found.half_width.value_or(0));
}

}  // namespace
}  // namespace slotbench::stats
