#include "report/sparkline.hpp"

#include <gtest/gtest.h>

namespace slotbench::report {
namespace {

TEST(Sparkline, IsLogarithmicAndMarksGaps) {
    EXPECT_EQ(sparkline({1, 2, 4, 8, std::nullopt, 32, 64, 128}), "▁▂▃▄·▆▇█");
}

TEST(Sparkline, NoiseStaysFlat) {
    EXPECT_EQ(sparkline({1000, 1004, 998}), "███");
}

TEST(Sparkline, ThinningKeepsTheDips) {
    EXPECT_EQ(sparkline({8, 8, 8, 1, 8, 8}, 3), "█▁█");
}

}  // namespace
}  // namespace slotbench::report
