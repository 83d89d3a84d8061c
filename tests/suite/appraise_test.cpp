#include "slotbench/suite/appraise.hpp"

#include <gmock/gmock.h>

#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {
namespace {

results::Benchmark appraised(const char* name, double peak_gb_per_s, std::optional<double> link_gb_per_s) {
    results::Benchmark benchmark{.name = name, .peak_gb_per_s = peak_gb_per_s};
    appraise(benchmark, link_gb_per_s);
    return benchmark;
}

TEST(Appraise, APeakIsAShareOfTheLinkWhereThatIsKnown) {
    EXPECT_EQ(appraised("upload-dma", 12, 16).peak_share_of_link, 0.75);
    EXPECT_EQ(appraised("duplex-dma", 24, 16).peak_share_of_link, 0.75);
    EXPECT_TRUE(appraised("duplex-dma", 24, 16).warnings.empty());
    EXPECT_EQ(appraised("upload-dma", 12, std::nullopt).peak_share_of_link, std::nullopt);
}

TEST(Appraise, AFigureAboveTheLinkIsFlagged) {
    EXPECT_EQ(appraised("upload-shader", 17, 16).warnings.at(0).code, "faster_than_link");
}

TEST(Appraise, DuplexBelowOneDirectionsRateIsNotBlamedOnTheSlot) {
    EXPECT_EQ(appraised("duplex-dma", 57, 63).warnings.at(0).code, "duplex_limited");
}

TEST(Appraise, TwoClustersAreUnstableAndGetPercentiles) {
    results::Benchmark benchmark{.headline = results::point_from(std::vector{4.5, 70.0, 4.5, 4.5, 70.0, 4.5, 70.0})};
    appraise(benchmark, std::nullopt);
    EXPECT_EQ(benchmark.warnings.at(0).code, "unstable");
    EXPECT_EQ(benchmark.headline->percentiles, (results::Percentiles{4.5, 70, 70}));
}

}  // namespace
}  // namespace slotbench::suite
