#include "slotbench/net/sweep.hpp"

#include <gmock/gmock.h>

#include "slotbench/net/connecting.hpp"

// Real sockets on loopback, so that a build for any system proves its own.

namespace slotbench::net {
namespace {

TEST(Sweep, MeasuresLoopbackInBothDirections) {
    const auto ignore = [](const std::string& /*text*/) {};
    for (const bool reverse : {false, true}) {
        results::Result result;
        run_sweep({.kinds = {Kind::stream, Kind::round_trip},
                   .duration = min_duration,
                   .timeout = Seconds(60),
                   .quick = true,
                   .reverse = reverse},
                  result, {ignore, ignore, ignore, [] {}});
        ASSERT_EQ(result.benchmarks.size(), 2U);
        for (const auto& benchmark : result.benchmarks) {
            EXPECT_EQ(benchmark.reason, "");
            EXPECT_GT(benchmark.headline.value_or(results::Point{}).value, 0);
        }
    }
}

TEST(Connection, ABlockedReceiveEndsAtTheTimeout) {
    Listener listener({"127.0.0.1", 0}, true);
    const auto connection = connect_to(listener.endpoint(), Seconds(60));
    connection->set_limits(Seconds(0.2));
    EXPECT_THAT([&] { connection->receive(); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("silent for 0.2 s")));
}

}  // namespace
}  // namespace slotbench::net
