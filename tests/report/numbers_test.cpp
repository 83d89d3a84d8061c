#include "slotbench/report/numbers.hpp"

#include <gtest/gtest.h>

namespace slotbench::report {

TEST(Numbers, KeepFourDigitsAndAllOfTheWholePart) {
    EXPECT_EQ(format_value(1221.04), "1221");
    EXPECT_EQ(format_value(1221 - 651.3), "569.7");
    EXPECT_EQ(format_value(31600.4), "31600");
    EXPECT_EQ(format_value(999.96), "1000");
    EXPECT_EQ(format_value(0.2), "0.2");
    EXPECT_EQ(format_value(1e300), "1e+300");
    EXPECT_EQ(format_signed(338), "+338");
    EXPECT_EQ(format_signed(-3.25), "-3.25");
    EXPECT_EQ(format_signed(-0.0), "0");
    EXPECT_EQ(format_percent(0.8747), "87.5 %");
    EXPECT_EQ(format_percent(0.00254), "0.25 %");
}

TEST(Numbers, DigitsBeyondTheMarginAreDropped) {
    EXPECT_EQ(format_signed(rounded_within(-2.826, 17)), "-3");
    EXPECT_EQ(format_signed(rounded_within(18.374, 2.5)), "+18.4");
    EXPECT_EQ(format_signed(rounded_within(569.7, std::nullopt)), "+569.7");
}

TEST(Numbers, APointShowsHowWellItIsKnown) {
    EXPECT_EQ(format_point({.value = 1221, .ci95 = {{1218.2, 1224}}}, "ns"), "1221 ± 2.9 ns");
    EXPECT_EQ(format_point({.value = 550, .qualifier = "about"}, "ns"), "about 550 ns");
    EXPECT_EQ(format_point({.value = 3.25, .range = {{3, 3.5}}}, "Gbit/s"), "3 to 3.5 Gbit/s");
    EXPECT_EQ(format_point({.value = 31}, ""), "31");
    EXPECT_EQ(format_point({.status = results::Status::skipped}, "ns"), "skipped");
}

}  // namespace slotbench::report
