#include "slotbench/analysis/study.hpp"

#include <gmock/gmock.h>

#include <functional>

#include "slotbench/analysis/findings.hpp"
#include "slotbench/analysis/limits.hpp"
#include "slotbench/analysis/outliers.hpp"
#include "slotbench/analysis/slot_labels.hpp"
#include "slotbench/base/error.hpp"
#include "support/made_up_runs.hpp"

namespace slotbench::analysis {
namespace {

using results::Result;
using testing::made_up_run;

std::size_t pools_after(const std::function<void(Result&)>& change) {
    std::vector runs{made_up_run(1000), made_up_run(1001)};
    change(runs.back().result);
    std::size_t pools = 0;
    for (const auto& group : study_of(runs)) {
        pools += group.pools.size();
    }
    return pools;
}

}  // namespace

TEST(Pools, TimeAndSeedDoNotKeepRunsApart) {
    EXPECT_EQ(pools_after([](Result& result) { result.time = "2026-01-01T00:00:00Z"; }), 1);
    EXPECT_EQ(pools_after([](Result& result) { result.seed = 3; }), 1);
}

TEST(Pools, OptionsThatLeaveTheHeadlineAloneDoNotKeepRunsApart) {
    EXPECT_EQ(pools_after([](Result& result) { result.options.quick = true; }), 1);
    EXPECT_EQ(pools_after([](Result& result) { result.options.sizes_bytes = {4096}; }), 1);
    EXPECT_EQ(pools_after([](Result& result) { result.options.soak_s = 60; }), 1);
    EXPECT_EQ(pools_after([](Result& result) { result.benchmarks[0].copied_as_images = true; }), 1);
}

TEST(Pools, EachPartOfTheMethodKeepsRunsApartInPoolsAndAmongOutliers) {
    const std::vector<std::pair<std::string, std::function<void(Result&)>>> changes{
        {"api_differs", [](Result& result) { result.device->api = results::Api::cuda; }},
        {"memory_differs", [](Result& result) { result.benchmarks[0].memory = {.imported_from = "cuda"}; }},
        {"method_differs", [](Result& result) { result.benchmarks[0].queue = {.transfer_only = true}; }},
        {"method_differs", [](Result& result) { result.benchmarks[0].clock = "host"; }}};
    for (const auto& [code, change] : changes) {
        EXPECT_EQ(pools_after(change), 2) << code;
        std::vector runs{made_up_run(1000), made_up_run(1001), made_up_run(1002), made_up_run(2000)};
        change(runs[3].result);
        EXPECT_EQ(study_of(runs).at(0).comparisons.at(0).warnings.at(0).code, code);
        for (std::size_t index = 0; index < runs.size(); ++index) {
            runs[index].result.platform.machine = std::to_string(index);
        }
        EXPECT_TRUE(survey_of(runs).outliers.empty()) << code;
        EXPECT_EQ(survey_of(runs).unjudged.size(), 1) << code;
    }
}

TEST(Pools, AnUnreliableFigureIsKeptApartAndHeldToNoLimit) {
    std::vector runs{made_up_run(1000), made_up_run(3000), made_up_run(5000, 1)};
    runs[1].result.benchmarks[0].warnings.push_back({"unstable", ""});
    runs[2].result.warnings.push_back({"unstable", ""});
    const auto study = study_of(runs);
    const auto& near = study.at(0).pools.at(0);
    EXPECT_EQ(near.figures.at(0).value, 1000);
    EXPECT_EQ(near.unreliable.at(0).value, 3000);
    EXPECT_EQ(near.unreliable.at(0).doubt->code, "unstable");
    EXPECT_TRUE(study.at(0).comparisons.at(0).differences.empty());
    EXPECT_TRUE(findings_of(study.at(0).pools.at(1)).empty());
    EXPECT_THROW(breaches_of(study, 0.05), Error);
}

TEST(Pools, WhateverCanMoveAFigureKeepsRunsApart) {
    EXPECT_EQ(pools_after([](Result& result) { result.platform.machine = "two"; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.platform.bios = "F2"; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.device->name = "other"; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.device->address = "0000:09:00.0"; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.device->driver = "2"; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.device->numa_node = 1; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.slot->label = "with riser"; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.slot->path = {{.address = "0000:00:01.1"}}; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.options.numa_node = 1; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.options.stride_bytes = 64; }), 2);
    EXPECT_EQ(pools_after([](Result& result) { result.source = results::Source::simulated; }), 2);
}

TEST(Pools, CurvesAreAveragedBySizeWithoutSkippedPoints) {
    std::vector runs{made_up_run(1000), made_up_run(1001)};
    runs[0].result.benchmarks[0].points = {{.size_bytes = 8, .value = 50}, {.size_bytes = 4, .value = 30}};
    runs[1].result.benchmarks[0].points = {{.size_bytes = 4, .value = 32},
                                           {.size_bytes = 8, .status = results::Status::skipped}};
    const auto curve = curve_of(study_of(runs).at(0).pools.at(0).figures.at(0));
    ASSERT_EQ(curve.size(), 2);
    EXPECT_EQ(curve[0].value, 31);
    EXPECT_EQ(curve[1].value, 50);
}

TEST(Study, ASlotIsSetAgainstTheBaselineRunUnderItsOwnDriver) {
    std::vector runs{made_up_run(1300, 1), made_up_run(600), made_up_run(700)};
    runs[0].result.device->driver = runs[2].result.device->driver = "new";
    const auto study = study_of(runs);
    const auto& comparisons = study.at(0).comparisons;
    ASSERT_EQ(comparisons.size(), 2);
    EXPECT_EQ(comparisons[0].contrast, Contrast::same_slot);
    EXPECT_EQ(comparisons[0].other_label, "cpu (driver new)");
    EXPECT_EQ(comparisons[1].contrast, Contrast::slot);
    EXPECT_EQ(comparisons[1].differences.at(0).delta, 600);
    EXPECT_THAT(comparisons[1].warnings, ::testing::IsEmpty());
}

TEST(Study, TheLatestRunMeetsOtherSlotsOfItsOwnMachineOnly) {
    const auto latest = made_up_run(650);
    std::vector saved{made_up_run(652), made_up_run(1221, 1), made_up_run(2000, 2)};
    saved[2].result.platform.machine = "two";
    const auto group = group_around(latest, saved);
    ASSERT_EQ(group.comparisons.size(), 1);
    EXPECT_EQ(group.comparisons[0].baseline->runs.size(), 2);
    EXPECT_EQ(group.comparisons[0].differences.at(0).delta, 570);
    EXPECT_TRUE(group_around(latest, std::span(saved).first(1)).comparisons.empty());
}

TEST(LabelHistories, NameTheNewestRunsWhateverTheirTimeZones) {
    std::vector saved{made_up_run(700), made_up_run(701), made_up_run(1200, 1), made_up_run(1700, 2)};
    saved[0].result.time = saved[2].result.time = "2026-01-02T01:00:00Z";
    saved[1].result.time = saved[3].result.time = "2026-01-02T02:00:00+02:00";
    auto latest = made_up_run(702).result;
    latest.slot->label = "chipset";
    const auto history = label_history(latest, saved);
    EXPECT_EQ(history.same_slot, &saved.at(0));
    EXPECT_EQ(history.same_label, &saved.at(2));
}

TEST(Plateaus, APointOnTheSlopeDoesNotCutOneInTwo) {
    std::vector<results::Point> curve;
    for (const double value : {24, 158, 186, 188, 190, 191, 191, 1130}) {
        curve.push_back({.size_bytes = curve.size() + 1, .value = value});
    }
    EXPECT_EQ(plateaus_of(curve).size(), 1);
}

TEST(Plateaus, AreFlatStretchesOfWarmPoints) {
    std::vector<results::Point> curve;
    for (const double value : {30, 31, 30, 90, 190, 200, 1200, 1210}) {
        curve.push_back({.size_bytes = 1U << curve.size(), .value = value, .cold = value > 1000});
    }
    const auto plateaus = plateaus_of(curve);
    ASSERT_EQ(plateaus.size(), 2);
    EXPECT_EQ(std::tuple(plateaus[0].first_bytes, plateaus[0].last_bytes, plateaus[0].value), std::tuple(1, 4, 30));
    EXPECT_EQ(std::tuple(plateaus[1].first_bytes, plateaus[1].last_bytes, plateaus[1].value), std::tuple(16, 32, 195));
}

}  // namespace slotbench::analysis
