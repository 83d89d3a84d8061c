#include "slotbench/analysis/change.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>

#include "slotbench/analysis/outliers.hpp"
#include "support/made_up_runs.hpp"

namespace slotbench::analysis {
namespace {

using Runs = std::vector<analysis::Run>;

struct MadeUpFleet {
    int machines = 64;
    int gpus = 8;
    double noise = 0.01;    ///< of each headline
    double host_drift = 0;  ///< shared by the uploads of a machine

    [[nodiscard]] Runs measured(std::mt19937& random, double upload_share = 1) const {
        std::normal_distribution<double> normal;
        Runs runs;
        for (int machine = 0; machine < machines; ++machine) {
            const double upload = 50 * upload_share * (1 + host_drift * normal(random));
            for (int gpu = 0; gpu < gpus; ++gpu) {
                auto& result = runs.emplace_back(testing::made_up_run(1200 * (1 + noise * normal(random)))).result;
                result.platform.machine = "node" + std::to_string(machine);
                result.device->address = "0000:" + std::to_string(gpu) + "1:00.0";
                result.benchmarks.push_back(
                    testing::made_up_benchmark("upload-dma", upload * (1 + noise * normal(random)), "GB/s"));
            }
        }
        return runs;
    }

    /// The share of seeded trials that find a benchmark or a GPU changed.
    [[nodiscard]] double finds(int trials, double upload_share = 1) const {
        std::mt19937 random(5);
        int found = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const auto before = measured(random);
            const auto after = measured(random, upload_share);
            const auto change = change_between(before, after);
            found += !change.worst.empty() || !change.best.empty() ||
                             std::ranges::count(change.shifts, Outcome::real, &Shift::outcome) > 0
                         ? 1
                         : 0;
        }
        const double share = static_cast<double>(found) / trials;
        ::testing::Test::RecordProperty(
            std::to_string(machines) + " by " + std::to_string(gpus) + " at " + std::to_string(upload_share),
            std::to_string(share));
        return share;
    }
};

}  // namespace

TEST(Change, EightPercentOn512GpusIsFoundWithItsIntervalAndItsBios) {
    std::mt19937 random(1);
    const auto before = MadeUpFleet{}.measured(random);
    auto after = MadeUpFleet{}.measured(random, 0.92);
    std::ranges::for_each(after, [](analysis::Run& run) { run.result.platform.bios = "F2"; });
    const auto change = change_between(before, after);
    EXPECT_EQ(change.shifts.at(0).outcome, Outcome::within_noise);
    const auto& upload = change.shifts.at(1);
    EXPECT_TRUE(upload.outcome == Outcome::real && upload.worse);
    EXPECT_THAT(upload.ratio, ::testing::Each(::testing::DoubleNear(0.92, 0.003)));
    ASSERT_EQ(change.side_changes.size(), 1);
    EXPECT_EQ(change.side_changes[0].what, (Discrepancy{"BIOS", "unknown", "F2"}));
    EXPECT_EQ(change.side_changes[0].gpus, 512);
}

TEST(Change, AnUnchangedFleetIsSeldomCalledChanged) {
    EXPECT_LE((MadeUpFleet{.machines = 6, .gpus = 2, .host_drift = 0.02}.finds(200)), 0.05);
    EXPECT_LE((MadeUpFleet{.machines = 1, .gpus = 4}.finds(200)), 0.05);
}

// Too slow for every build. docs/comparing.md has the command.
TEST(Change, DISABLED_TrialsOfWholeFleets) {
    EXPECT_LE(MadeUpFleet{}.finds(100), 0.05);
    EXPECT_EQ(MadeUpFleet{}.finds(20, 0.92), 1);
}

TEST(Change, ALossIsFoundInOneMachineToo) {
    EXPECT_GE((MadeUpFleet{.machines = 1}.finds(40, 0.92)), 0.95);
}

TEST(Change, OneBadGpuIsNamedThoughTheFleetIsUnchanged) {
    std::mt19937 random(1);
    const auto before = MadeUpFleet{.machines = 6}.measured(random);
    auto after = MadeUpFleet{.machines = 6}.measured(random);
    after[9].result.benchmarks[1] = testing::made_up_benchmark("upload-dma", 25, "GB/s");
    const auto change = change_between(before, after, 0.1);
    EXPECT_NE(change.shifts.at(1).outcome, Outcome::real);
    ASSERT_EQ(change.worst.size(), 1);
    EXPECT_EQ(change.worst[0].gpu->title, "node1 0000:11:00.0");
    EXPECT_FALSE(change.passes());
}

TEST(Change, LanesLostInASoakAreANewFaultOnlyOnce) {
    Runs steady{testing::made_up_run(1000)};
    steady[0].result.benchmarks.push_back(testing::made_up_benchmark("soak", 40, "GB/s"));
    auto dropped = steady;
    dropped[0].result.benchmarks[1].warnings.push_back({"link_downtrained", "It dropped.", results::Severity::fault});
    const auto change = change_between(steady, dropped, 0.1);
    ASSERT_EQ(change.faults.size(), 1);
    EXPECT_EQ(change.faults[0].message, "It dropped.");
    EXPECT_FALSE(change.passes());
    EXPECT_TRUE(change_between(dropped, dropped, 0.1).passes());
}

TEST(Change, AGpuIsPairedAcrossNewBusNumbersButNotAcrossSlots) {
    const auto at = [](const std::string& port, const std::string& address) {
        Runs runs{testing::made_up_run(1000)};
        runs[0].result.device->address = address;
        runs[0].result.slot->path = {{.address = port}, {.address = address}};
        return runs;
    };
    const auto before = at("0000:00:01.0", "0000:01:00.0");
    EXPECT_EQ(change_between(before, at("0000:00:01.0", "0000:02:00.0")).pairs.size(), 1);
    const auto moved = at("0000:00:1c.0", "0000:01:00.0");
    const auto change = change_between(before, moved);
    EXPECT_EQ(std::tuple(change.pairs.size(), change.came.size(), change.went.size()), std::tuple(0, 1, 1));
}

TEST(Change, ARunMeetsTheLastRunOfItsOwnSlot) {
    Runs saved{testing::made_up_run(1950), testing::made_up_run(700), testing::made_up_run(1200, 1)};
    saved[0].result.time = "2026-01-02T01:00:00Z";
    saved[1].result.time = "2026-01-02T02:00:00+02:00";
    const auto latest = testing::made_up_run(650);
    const auto shift = change_since_last_run(latest, saved).value().shifts.at(0);
    EXPECT_NEAR(shift.before, 1950, 1e-6);
    EXPECT_TRUE(shift.outcome == Outcome::real && !shift.worse);
    EXPECT_FALSE(change_since_last_run(latest, std::span(saved).last(1)));
}

RC_GTEST_PROP(FleetProperties, OneSlowGpuIsFoundInAnyOrderOfFilesUntilItIsMended, (std::uint32_t seed)) {
    std::mt19937 random(seed);
    const MadeUpFleet fleet{.machines = *rc::gen::inRange(3, 6), .gpus = *rc::gen::inRange(1, 3), .noise = 0.005};
    const auto healthy = fleet.measured(random);
    const auto victim = random() % healthy.size();
    const std::vector<std::string> culprit{healthy[victim].result.platform.machine.value_or("")};
    auto runs = healthy;
    runs[victim].result.benchmarks[1] = testing::made_up_benchmark("upload-dma", 25, "GB/s");
    std::shuffle(runs.begin(), runs.end(), random);
    RC_ASSERT(survey_of(runs).drain == culprit);

    const auto change = change_between(healthy, runs, 0.1);
    RC_ASSERT(change.pairs.size() == healthy.size());
    RC_ASSERT(change.above_limit.size() == 1U);
    RC_ASSERT(change.above_limit[0].gpu->title.starts_with(culprit[0]));

    auto mended = runs;
    mended.insert(mended.begin(), healthy[victim])->result.time = "2026-01-01T00:00:00Z";
    RC_ASSERT(survey_of(mended).passes());
}

TEST(Records, PackedCurvesComeBackWholeButForTheirSamples) {
    auto run = testing::made_up_run(1000);
    std::vector<results::Point> points{
        {.size_bytes = 4, .value = 30, .ci95 = {{29, 31}}, .cold = false, .percentiles = results::Percentiles{1, 2, 3}},
        {.status = results::Status::skipped, .reason = "too large"},
        {.time_s = 0, .net = results::NetCost{.frames_lost = 0, .peers_gbit_per_s = {1, 2}}}};
    run.result.benchmarks[0].points = points;
    run.result.benchmarks[0].points[0].samples = {29, 31};
    pack_curves(run);
    EXPECT_TRUE(run.result.benchmarks[0].points.empty());
    EXPECT_EQ(points_of(run, run.result.benchmarks[0]), points);
}

}  // namespace slotbench::analysis
