#include "slotbench/results/time.hpp"

#include <gtest/gtest.h>

namespace slotbench::results {
namespace {

TEST(ParseTime, ReadsUtcOffsetsAndFractions) {
    for (const auto* text :
         {"2024-02-29T12:00:01Z", "2024-02-29T12:00:01.75Z", "2024-02-29T17:30:01+05:30", "2024-02-29T04:00:01.5-08:00",
          "2024-02-29 12:00:01+00:00", "2024-02-29T17:30:01+0530", "2024-02-29T08:30:01-0330"}) {
        EXPECT_EQ(parse_time(text), std::chrono::sys_seconds(std::chrono::seconds(1'709'208'001))) << text;
    }
}

TEST(ParseTime, RefusesWhatIsNoMoment) {
    for (const auto* text : {"", "2024", "2023-02-29T12:00:00Z", "2024-02-29T12:00:00", "2024-02-29T12:00:00+1"}) {
        EXPECT_FALSE(parse_time(text)) << text;
    }
}

}  // namespace
}  // namespace slotbench::results
