#include "benchmarks/common/load_search.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace slotbench::benchmarks {
namespace {

/// A link that fills smoothly, and is about two thirds full at `knee` threads.
MeasureLoad link_of(double peak_gb_per_s, double knee, std::uint32_t dry_from = ~0U) {
    return [=](std::uint32_t threads) {
        if (threads >= dry_from) {
            throw RanDry();
        }
        return results::Point{.load_gb_per_s = peak_gb_per_s * (1 - std::exp(-(threads / knee)))};
    };
}

TEST(LoadSearch, FindsThePeakAndTheThreadsThatDrawHalfOfIt) {
    for (const double knee : {300.0, 2000.0, 9000.0}) {
        const auto link = link_of(50, knee);
        const auto levels = climb_to_peak(link);
        EXPECT_EQ(levels.front().threads, 0U);
        EXPECT_NEAR(levels.back().gb_per_s(), 50, 0.2) << knee;
        EXPECT_NEAR(link(threads_drawing(25, levels, link)).load_gb_per_s.value(), 25, 0.5) << knee;
    }
}

TEST(LoadSearch, ALoadThatRunsDryCountsAsThePeakOnlyIfDoublingHadStoppedPaying) {
    EXPECT_THROW(climb_to_peak(link_of(50, 2000, 1024)), RanDry);
    EXPECT_THROW(climb_to_peak(link_of(50, 2000, 32)), RanDry);
    EXPECT_EQ(climb_to_peak(link_of(50, 2000, 8192)).back().threads, 4096U);
}

TEST(LoadSearch, ALinkThatTheFewestThreadsFillStillGetsSome) {
    const auto link = link_of(0.2, 1);
    EXPECT_EQ(threads_drawing(0.1, climb_to_peak(link), link), 8U);
}

}  // namespace
}  // namespace slotbench::benchmarks
