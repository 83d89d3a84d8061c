#include "suite/rounds.hpp"

#include <gmock/gmock.h>

#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {
namespace {

results::Benchmark round_near(double value) {
    std::vector<double> samples;
    samples.reserve(40);
    for (int index = 0; index < 40; ++index) {
        samples.push_back(value + index % 3 - 1);
    }
    return {.headline = results::point_from(samples), .clock = "gpu_timestamp"};
}

TEST(Rounds, TheIntervalTakesInADriftThatNeitherRoundSaw) {
    auto benchmark = round_near(1247);
    EXPECT_GT(benchmark.headline->ci95.value()[0], 1246);
    add_round(benchmark, round_near(1237), When::earlier, 0.1);
    EXPECT_THAT(benchmark.rounds, ::testing::Pointwise(::testing::DoubleNear(0.1), {1237.0, 1247.0}));
    EXPECT_NEAR(benchmark.headline->value.value(), 1242, 0.1);
    EXPECT_LT(benchmark.headline->ci95.value()[0], 1237);
    EXPECT_GT(benchmark.headline->ci95.value()[1], 1247);
    EXPECT_EQ(benchmark.headline->stopped_by, results::StoppedBy::time_budget);
}

TEST(Rounds, OneByAnotherMethodOrWithoutRoomIsPassedOver) {
    auto benchmark = round_near(1000);
    auto by_host = round_near(2000);
    by_host.clock = "host";
    add_round(benchmark, by_host, When::later, 0.5);
    add_round(benchmark, {.status = results::Status::failed, .failure = results::Failure::out_of_memory}, When::later,
              0.5);
    EXPECT_EQ(benchmark, round_near(1000));
}

}  // namespace
}  // namespace slotbench::suite
