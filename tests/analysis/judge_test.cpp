#include "slotbench/analysis/judge/judge.hpp"

#include <gmock/gmock.h>

#include "slotbench/results/json.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::analysis {
namespace {

results::Benchmark judged_peak(const char* name, double peak_gb_per_s, std::optional<double> link_gb_per_s) {
    // Eight lanes at 5 GT/s carry 4 GB/s.
    const auto link =
        link_gb_per_s ? results::LinkState{5, static_cast<std::uint32_t>(*link_gb_per_s * 2)} : results::LinkState{};
    return judged({.slot = results::Slot{.link = {.load = link}},
                   .benchmarks = {{.name = name, .peak_gb_per_s = peak_gb_per_s}}})
        .benchmarks.at(0);
}

std::string link_shortfall(results::ExpectedLink expected, results::Result result,
                           const std::vector<results::PathLink>& path = {}) {
    result.expected.link = expected;
    result.slot->links = path;
    const auto warnings = judged(results::from_json(results::to_json(result))).warnings;
    return warnings.empty() ? "" : warnings.back().message;
}

results::Result behind_a_narrow_uplink() {
    return {.device = results::Device{.crosses_pcie = true},
            .slot = results::Slot{
                .link = {.load = {16, 8}, .best = {16, 16}, .narrowest = {16, 2}},
                .links = {{"switch", "0000:01:00.0", {16, 2}, {16, 16}}, {"GPU", "0000:03:00.0", {16, 8}, {16, 16}}}}};
}

TEST(Judge, ARunHasOneCeilingAndItsWorstLinkIsNamed) {
    auto result = behind_a_narrow_uplink();
    EXPECT_EQ(ceiling_of(result), (results::LinkState{16, 2}));
    EXPECT_EQ(degraded_link(result).value_or(results::PathLink{}).name, "switch");
    result.slot->links.clear();  // as the first release saved it
    result.slot->link.narrowest = {16, 16};
    EXPECT_EQ(ceiling_of(result), (results::LinkState{16, 8}));
    EXPECT_EQ(degraded_link(result).value_or(results::PathLink{}).name, "GPU");
    result.device->crosses_pcie = false;
    EXPECT_EQ(ceiling_of(result), results::LinkState{});
    EXPECT_FALSE(degraded_link(result));
}

TEST(Judge, ASavedResultIsJudgedAlikeAgain) {
    const auto once = judged(behind_a_narrow_uplink());
    EXPECT_EQ(once.warnings.size(), 2U);
    auto saved = results::from_json(results::to_json(once));
    EXPECT_EQ(judged(saved), once);
    saved.warnings.clear();
    EXPECT_EQ(judged(saved), once);
}

TEST(Judge, APeakIsAShareOfTheLinkWhereThatIsKnown) {
    EXPECT_EQ(judged_peak("upload-dma", 12, 16).peak_share_of_link, 0.75);
    EXPECT_EQ(judged_peak("duplex-dma", 24, 16).peak_share_of_link, 0.75);
    EXPECT_TRUE(judged_peak("duplex-dma", 24, 16).warnings.empty());
    EXPECT_EQ(judged_peak("upload-dma", 12, std::nullopt).peak_share_of_link, std::nullopt);
}

TEST(Judge, AFigureAboveTheLinkIsFlagged) {
    EXPECT_EQ(judged_peak("upload-shader", 17, 16).warnings.at(0).code, "faster_than_link");
}

TEST(Judge, DuplexBelowOneDirectionsRateIsNotBlamedOnTheSlot) {
    EXPECT_EQ(judged_peak("duplex-dma", 57, 63).warnings.at(0).code, "duplex_limited");
}

TEST(Judge, OnlyAStepThatComesWithPageFaultsIsBlamedOnThem) {
    const auto warnings_for = [](const std::vector<std::pair<double, std::uint64_t>>& readings) {
        results::Benchmark curve;
        for (const auto& [value, faults] : readings) {
            curve.points.push_back({.size_bytes = std::uint64_t{4096} << (2 * curve.points.size()), .value = value});
            curve.points.back().page_faults = faults;
        }
        return judged({.benchmarks = {curve}}).benchmarks.at(0).warnings;
    };
    EXPECT_THAT(warnings_for({{1000, 0}, {1300, 0}, {1310, 0}, {2000, 90}}).at(0).message,
                ::testing::HasSubstr("steps up at 256 KiB, where page faults"));
    EXPECT_TRUE(warnings_for({{1000, 0}, {1300, 0}, {1310, 50}}).empty());
}

TEST(Judge, TwoClustersAreUnstableAndGetPercentiles) {
    const auto point = results::point_from(std::vector{4.5, 70.0, 4.5, 4.5, 70.0, 4.5, 70.0});
    const auto benchmark = judged({.benchmarks = {{.headline = point}}}).benchmarks.at(0);
    EXPECT_EQ(benchmark.warnings.at(0).code, "unstable");
    EXPECT_EQ(benchmark.headline->percentiles, (results::Percentiles{4.5, 70, 70}));
}

TEST(ExpectedLinks, AreJudgedUnderLoad) {
    const auto shortfall = [](results::LinkState idle, results::LinkState load) {
        const results::Result result{.slot = results::Slot{.link = {.idle = idle, .load = load}}};
        return link_shortfall({4, 8}, result);
    };
    EXPECT_EQ(shortfall({2.5, 8}, {16, 8}), "");
    EXPECT_EQ(shortfall({}, {32, 16}), "");
    EXPECT_EQ(shortfall({16, 8}, {}), "");
    EXPECT_THAT(shortfall({16, 8}, {8, 16}), ::testing::HasSubstr("ran at 3x16"));
    EXPECT_THAT(shortfall({}, {32, 4}), ::testing::HasSubstr("ran at 5x4"));
    EXPECT_THAT(shortfall({2.5, 8}, {}), ::testing::HasSubstr("could be read"));
    EXPECT_EQ(exit_code_of({.expected = {.link = {{1, 1}}}}), ExitCode::limit_missed);
}

TEST(ExpectedLinks, AreMissedByALinkThatDroppedInASoak) {
    results::Result result{.slot = results::Slot{.link = {.load = {16, 16}}}};
    result.benchmarks.push_back({.link_health = results::LinkHealth{.slowest = {2.5, 4}}});
    EXPECT_THAT(link_shortfall({4, 16}, result), ::testing::HasSubstr("ran at 1x4"));
}

TEST(ExpectedLinks, AreMissedByADegradedUplinkButNotByANarrowOne) {
    const results::Result result{.slot = results::Slot{.link = {.load = {16, 16}}}};
    EXPECT_THAT(link_shortfall({4, 16}, result, {{"switch", "0000:02:00.0", {2.5, 4}, {16, 16}}}),
                ::testing::HasSubstr("0000:02:00.0 ran at Gen1 x4"));
    EXPECT_EQ(link_shortfall({4, 16}, result, {{"switch", "0000:02:00.0", {16, 4}, {16, 4}}}), "");
    EXPECT_EQ(link_shortfall({4, 16}, result, {{"switch", "0000:02:00.0", {16, 16}, {32, 16}}}), "");
}

}  // namespace
}  // namespace slotbench::analysis
