#include <gmock/gmock.h>

#include "benchmarks/common/events.hpp"
#include "benchmarks/common/snoop_counter.hpp"
#include "benchmarks/common/work.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/curve_shape.hpp"
#include "slotbench/benchmarks/link_log.hpp"

namespace slotbench::benchmarks {
namespace {

using ::testing::ElementsAre;

/// Sizes from 4 KiB, each four times the last.
std::vector<results::Point> curve_of(const std::vector<double>& values) {
    std::vector<results::Point> points;
    points.reserve(values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        points.push_back({.size_bytes = 4 * KiB << (2 * index), .value = values[index]});
    }
    return points;
}

TEST(CurveShape, TheL2PlateauLiesBetweenL1AndTheLink) {
    EXPECT_EQ(l2_plateau(curve_of({9000, 9000, 9000, 7000, 2100, 2000, 1900, 42, 38})), 2000);
    EXPECT_EQ(l2_plateau(curve_of({9000, 9000, 9000, 9000, 6000, 4000, 3000, 2100, 2050, 2000, 38})), 2050);
    EXPECT_EQ(l2_plateau(curve_of({9000, 9000, 9000, 12, 12, 12, 12, 12, 12})), std::nullopt);
    EXPECT_EQ(l2_plateau(curve_of({9000, 9000, 9000, 7000, 4000, 2000})), std::nullopt);
}

TEST(CurveShape, OvertakingMeansStayingAhead) {
    EXPECT_EQ(overtakes_at(curve_of({3, 1, 9, 30}), curve_of({2, 5, 8, 9})), 64 * KiB);
    EXPECT_EQ(overtakes_at(curve_of({3, 9, 1}), curve_of({2, 5, 8})), std::nullopt);
}

TEST(Events, AShaderClockMayWrapAt20OrAt32Bits) {
    EXPECT_THAT(ticks_between(std::vector<std::uint32_t>{0xffff0, 0x10, 0x30}), ElementsAre(32, 32));
    EXPECT_THAT(ticks_between(std::vector<std::uint32_t>{0xfffffff0, 0x10, 0x200010}), ElementsAre(32, 0x200000));
}

TEST(Snoops, TheIdleBaselineIsTakenOff) {
    EXPECT_EQ(bytes_per_snoop(512e6, 1.2e6, 0.1e6, host::Seconds(2)), 512);
    EXPECT_EQ(bytes_per_snoop(512e6, 0.21e6, 0.1e6, host::Seconds(2)), std::nullopt);
    EXPECT_EQ(bytes_per_snoop(512e6, 0, 0, host::Seconds(2)), std::nullopt);
}

TEST(LinkLog, CountsEachDropAndKeepsTheSlowestState) {
    LinkLog log;
    log.note({});
    EXPECT_EQ(log.health().downtrainings, std::nullopt);
    for (const results::LinkState link : {results::LinkState{16, 16}, {8, 16}, {8, 16}, {}, {16, 16}, {16, 4}}) {
        log.note(link);
    }
    EXPECT_EQ(log.health().downtrainings, 2U);
    EXPECT_EQ(log.health().slowest, (results::LinkState{16, 4}));
}

TEST(ShortAgainstLong, StepsArePairedByNameWhateverLiesBetweenThem) {
    const gpu::StepTimes times{
        {{"unused", 9000}, {short_step, 100}, {"walk", 5}, {long_step, 900}, {short_step, 700}, {long_step, 600}}};
    EXPECT_THAT(extra_ns(times), ElementsAre(800, -100));
    EXPECT_THAT(ns_per_unit(times, 8), ElementsAre(100));
}

TEST(Calibrate, NeverOvershootsOnAFastOrASlowDevice) {
    for (const double ns_each : {0.01, 30.0, 1e5}) {
        double longest_ns = 0;
        const auto amount = calibrate(5e6, 16, std::uint64_t{1} << 40U, [&](std::uint64_t tried) {
            longest_ns = std::max(longest_ns, 4000 + ns_each * static_cast<double>(tried));
            return 4000 + ns_each * static_cast<double>(tried);
        });
        EXPECT_NEAR(ns_each * static_cast<double>(amount), 4.4e6, 1e6) << ns_each;
        EXPECT_LT(longest_ns, 6e6) << ns_each;
    }
}

}  // namespace
}  // namespace slotbench::benchmarks
