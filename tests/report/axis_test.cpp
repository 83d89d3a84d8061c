#include "report/charts/draw/axis.hpp"

#include <gtest/gtest.h>

namespace slotbench::report {
namespace {

std::string tick_labels(const Axis& axis) {
    std::string labels;
    for (const auto& tick : axis.ticks()) {
        labels += tick.label + "|";
    }
    return labels;
}

}  // namespace

TEST(Axis, TicksAreRoundAndFewEnough) {
    EXPECT_EQ(tick_labels({Scale::linear, 651, 1573, 4}), "0|500|1000|1500|");
    EXPECT_EQ(tick_labels({Scale::logarithmic, 30.6, 1248, 8}), "20|50|100|200|500|1000|2000|");
    EXPECT_EQ(tick_labels({Scale::logarithmic, 0.2, 31600, 8}), "0.1|1|10|100|1000|10000|");
    EXPECT_EQ(tick_labels({Scale::bytes, 4096, 1 << 28, 5}), "4 KiB|64 KiB|1 MiB|16 MiB|256 MiB|");
}

TEST(Axis, DatesHaveTicksHoweverCloseTheyLie) {
    constexpr double start = 86400 + 3600 + 20 * 60 + 49;
    EXPECT_EQ(tick_labels({Scale::date, start, start + 2, 6}), "01-02 01:20:49|01-02 01:20:50|01-02 01:20:51|");
    EXPECT_EQ(tick_labels({Scale::date, start, start + 150, 6}), "01-02 01:21|01-02 01:22|01-02 01:23|");
    for (const double span : {0, 1, 59, 61, 3599, 3601, 86399, 86401}) {
        EXPECT_NE(tick_labels({Scale::date, start, start + span, 2}), "") << span;
    }
}

TEST(Axis, EqualRatiosAreEqualDistancesOnALogScale) {
    const Axis axis(Scale::logarithmic, 12, 900, 8);
    EXPECT_DOUBLE_EQ(axis.share_of(100), 0.5);
    EXPECT_EQ(axis.share_of(-5), 0);
    EXPECT_EQ(axis.share_of(1e300), 1);
}

TEST(Axis, ASingleValueLiesInside) {
    for (const auto scale : {Scale::linear, Scale::logarithmic, Scale::bytes}) {
        const double share = Axis(scale, 1024, 1024, 5).share_of(1024);
        EXPECT_TRUE(share > 0 && share < 1) << share;
    }
}

}  // namespace slotbench::report
