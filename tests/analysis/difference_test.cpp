#include "slotbench/analysis/difference.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "slotbench/analysis/study.hpp"
#include "slotbench/results/sampled.hpp"
#include "support/made_up_runs.hpp"

namespace slotbench::analysis {
namespace {

using testing::made_up_benchmark;
using testing::made_up_run;

/// The one difference between runs of these values in two slots.
Difference difference_between(const std::vector<double>& near, const std::vector<double>& far) {
    std::vector<analysis::Run> runs;
    for (const auto* side : {&near, &far}) {
        for (const double value : *side) {
            runs.push_back(made_up_run(value, side == &near ? 0 : 1));
        }
    }
    auto difference = study_of(runs).at(0).comparisons.at(0).differences.at(0);
    difference.baseline = difference.other = nullptr;
    return difference;
}

struct Trials {
    double true_ratio = 1;
    int runs_a_side = 1;
    double spread_between_runs = 0.0025;  // as on an H100

    /// The share of seeded trials in which the simulated slots are called different.
    [[nodiscard]] double called_different() const {
        constexpr int count = 400;
        std::mt19937 random(7);
        std::normal_distribution<double> noise;
        int called = 0;
        for (int trial = 0; trial < count; ++trial) {
            std::vector<analysis::Run> runs;
            for (int run = 0; run < 2 * runs_a_side; ++run) {
                const double level = 1200 * (run % 2 == 0 ? 1 : true_ratio) * (1 + spread_between_runs * noise(random));
                std::vector<double> samples(16);
                for (auto& sample : samples) {
                    sample = level * (1 + 0.003 * noise(random));
                }
                runs.push_back(made_up_run(0, run % 2));
                runs.back().result.benchmarks[0].headline = results::point_from(samples);
            }
            called += study_of(runs).at(0).comparisons.at(0).differences.at(0).significant ? 1 : 0;
        }
        const double share = static_cast<double>(called) / count;
        ::testing::Test::RecordProperty("ratio " + std::to_string(true_ratio) + " runs " + std::to_string(runs_a_side) +
                                            " spread " + std::to_string(spread_between_runs),
                                        std::to_string(share));
        return share;
    }
};

/// One in twenty, and two standard errors of 400 trials.
constexpr double about_one_in_twenty = 0.072;

}  // namespace

TEST(Difference, TwoPercentIsFoundWithOneRunASide) {
    EXPECT_GE(Trials{.true_ratio = 1.02}.called_different(), 0.9);
    EXPECT_GE((Trials{.true_ratio = 1.02, .runs_a_side = 2}.called_different()), 0.99);
    EXPECT_GE((Trials{.true_ratio = 1.02, .runs_a_side = 3}.called_different()), 0.99);
}

TEST(Difference, EqualSlotsAreSeldomCalledDifferent) {
    const double floor = (results::spec_of("gpu-host-latency").floor_percent / 100);
    EXPECT_LE(Trials{}.called_different(), 0.05);
    EXPECT_LE(Trials{.spread_between_runs = floor}.called_different(), about_one_in_twenty);
    EXPECT_LE((Trials{.runs_a_side = 2, .spread_between_runs = floor}.called_different()), about_one_in_twenty);
    EXPECT_LE((Trials{.runs_a_side = 3, .spread_between_runs = 0.05}.called_different()), about_one_in_twenty);
}

TEST(Difference, ThreeRunsASideGiveWelchsInterval) {
    // Each side has a variance of 100, so the standard error is sqrt(200 / 3), with 4 degrees of freedom.
    const auto difference = difference_between({990, 1000, 1010}, {1020, 1030, 1040});
    EXPECT_DOUBLE_EQ(difference.delta, 30);
    EXPECT_NEAR(difference.half_width.value_or(0), 2.776 * std::sqrt(200.0 / 3), 0.01);
    EXPECT_NEAR(difference.p_value, 0.0213, 0.002);
}

TEST(Difference, OneRunASideAddsTheFloorToEachRunsOwnError) {
    const double error = std::hypot((results::spec_of("gpu-host-latency").floor_percent / 100), 0.002 / 1.96);
    EXPECT_NEAR(difference_between({1000}, {1500}).half_width.value_or(0), 1.96 * error * std::hypot(1000, 1500), 0.01);
}

TEST(Difference, CopiesOfAFileAreNoFurtherEvidence) {
    EXPECT_EQ(difference_between({1000, 1000, 1000}, {1005, 1005, 1005}).half_width,
              difference_between({1000}, {1005}).half_width);
}

TEST(Difference, AWideSpreadCountsHoweverFewTheRuns) {
    EXPECT_EQ(difference_between({900, 1100}, {1050, 1051}).excludes_zero(), false);
    // The single run is judged by the spread of the others, not by the floor.
    EXPECT_EQ(difference_between({950, 970, 990, 1000, 1010, 1030, 1050}, {1060}).excludes_zero(), false);
}

TEST(Difference, AnotherRunNeverTurnsAPlainDifferenceIntoNoise) {
    std::mt19937 random(11);
    std::uniform_real_distribution<double> far_value(800, 4000);
    for (int trial = 0; trial < 100; ++trial) {
        std::vector<double> far;
        for (int run = 0; run < 4; ++run) {
            far.push_back(far_value(random));
            const auto difference = difference_between({650}, far);
            EXPECT_TRUE(difference.significant) << ::testing::PrintToString(far);
            EXPECT_EQ(difference.excludes_zero(), true) << ::testing::PrintToString(far);
        }
    }
}

TEST(Difference, RunsOnBothSidesOfTheBaselineAreInconclusive) {
    const auto outcome = [](double first, double second) {
        const std::vector runs{made_up_run(1000), made_up_run(first, 1), made_up_run(second, 1)};
        return study_of(runs).at(0).comparisons.at(0).differences.at(0).outcome();
    };
    EXPECT_EQ(outcome(999, 1002), Outcome::within_noise);
    EXPECT_EQ(outcome(1000.5, 3000), Outcome::inconclusive);
    EXPECT_EQ(outcome(1005, 1050), Outcome::inconclusive);
}

TEST(Difference, AmongManyBenchmarksABorderlineOneIsNotAnnounced) {
    auto near = made_up_run(1000);
    auto far = made_up_run(1000, 1);
    const double borderline = 1 + 2.3 * std::sqrt(2.0) * (results::spec_of("other").floor_percent / 100);
    for (int index = 0; index < 15; ++index) {
        const auto name = "other-" + std::to_string(index);
        near.result.benchmarks.push_back(made_up_benchmark(name, 100));
        far.result.benchmarks.push_back(made_up_benchmark(name, index == 0 ? 100 * borderline : 200));
    }
    const auto study = study_of_pair(near, far);
    const auto& differences = study.at(0).comparisons.at(0).differences;
    EXPECT_EQ(differences.at(1).excludes_zero(), true);
    EXPECT_FALSE(differences.at(1).significant);
    EXPECT_TRUE(differences.at(2).significant);
}

}  // namespace slotbench::analysis
