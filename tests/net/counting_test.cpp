#include <gmock/gmock.h>

#include "slotbench/net/frame_ledger.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/link_end.hpp"
#include "slotbench/net/payload.hpp"
#include "slotbench/net/points.hpp"
#include "slotbench/net/rate_sampler.hpp"
#include "slotbench/stats/estimate.hpp"

namespace slotbench::net {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;

/// The samples of a receiver on a link of 1 Gbit/s. It reads every millisecond unless it is stalled, and then finds
/// a queue.
std::vector<double> sampled_with_stall(double stall_from_s, double stall_to_s,
                                       std::optional<Seconds> common_start = {}) {
    constexpr std::size_t most_per_read = 256 * KiB;
    RateSampler sampler({.duration = Seconds(1), .common_start = common_start});
    std::size_t queued = 0;
    for (int ms = 0; !sampler.done(); ++ms) {
        queued += 125'000;
        const double now = ms * 1e-3;
        for (int read = 0; queued > 0 && (now < stall_from_s || now > stall_to_s); ++read) {
            const auto size = std::min(queued, most_per_read);
            sampler.add(Seconds(now + read * 1e-6), size, size < most_per_read);
            queued -= size;
        }
    }
    return sampler.gbit_per_s();
}

TEST(RateSampler, LeavesOutAQueueThatGrewBeforeTheWindow) {
    EXPECT_THAT(sampled_with_stall(0.2, 0.28), Each(DoubleNear(1, 1e-3)));
}

TEST(RateSampler, AStallInsideTheWindowDoesNotMoveTheMean) {
    EXPECT_NEAR(stats::mean(sampled_with_stall(0.5, 0.7)), 1, 1e-6);
}

TEST(RateSampler, StartsThoughTheQueueNeverEmptiesAndOutlastsTheWindowForOtherPeers) {
    RateSampler sampler({.duration = Seconds(1), .together = true});
    int ms = 0;
    for (; !sampler.done(); ++ms) {
        sampler.add(Seconds(ms * 1e-3), 250'000, false);
    }
    EXPECT_THAT(sampler.gbit_per_s(), Each(DoubleNear(2, 1e-6)));
    EXPECT_GT(ms, 1500);
}

TEST(RateSampler, AStallAcrossTheEdgeOfACommonWindowAddsNothing) {
    EXPECT_NEAR(stats::mean(sampled_with_stall(0.45, 0.53, Seconds(0))), 1, 1e-3);
}

TEST(RateSampler, StreamsThatTakeTurnsOnALinkAddUpToIt) {
    const Transfer transfer{.duration = Seconds(1), .together = true, .common_start = Seconds(100)};
    RateSampler early(transfer);
    RateSampler late(transfer);
    for (int ms = 1; ms < 5000 && !late.done(); ++ms) {
        (ms < 900 || (ms % 4 == 0 && !early.done()) ? early : late).add(Seconds(100 + ms * 1e-3), 125'000, true);
    }
    EXPECT_NEAR(stats::mean(early.gbit_per_s()) + stats::mean(late.gbit_per_s()), 1, 2e-3);
}

std::vector<std::byte> stream_of_blocks(const std::vector<std::byte>& stamps) {
    auto block = test_pattern(block_bytes_for(3), 7);
    std::vector<std::byte> stream;
    for (const auto stamp : stamps) {
        block.front() = stamp;
        stream.insert(stream.end(), block.begin(), block.end());
    }
    return stream;
}

TEST(StreamChecker, FindsTheEndHoweverTheStreamIsCut) {
    const auto stream = stream_of_blocks({stamp_of(0, false), stamp_of(1, true)});
    for (const std::size_t piece : {1, 100, 768, 5000}) {
        StreamChecker checker(3, 7);
        for (std::size_t at = 0; at < stream.size(); at += piece) {
            EXPECT_FALSE(checker.ended());
            checker.take(std::span(stream).subspan(at, std::min(piece, stream.size() - at)));
        }
        EXPECT_TRUE(checker.ended() && !checker.damaged());
    }
}

TEST(StreamChecker, NoticesAWrongByteAMissingBlockAndBytesAfterTheEnd) {
    auto stream = stream_of_blocks({stamp_of(0, true)});
    stream.back() ^= std::byte{1};
    StreamChecker checker(3, 7);
    checker.take(stream);
    EXPECT_TRUE(checker.damaged());
    EXPECT_THROW(checker.take(stream), PayloadDamaged);
    EXPECT_THROW(StreamChecker(3, 7).take(stream_of_blocks({stamp_of(0, false), stamp_of(2, true)})), PayloadDamaged);
}

TEST(FrameLedger, CountsEachFrameOnceInAnyOrder) {
    const FramePlan plan(250, 100, 7);
    FrameLedger ledger(plan);
    for (const std::uint32_t number : {0, 2, 2, 5, 1, 0}) {
        ledger.take({number, plan.payload_of(number)});
    }
    EXPECT_EQ(ledger.frames(), 4U);
    EXPECT_EQ(ledger.payload_bytes(), 300U);
    EXPECT_EQ(ledger.sent_at_least(), 6U);
    ledger.take({40 | probe_flag});
    EXPECT_EQ(ledger.frames(), 4U);
    EXPECT_EQ(ledger.sent_at_least(), 40U);
    EXPECT_FALSE(ledger.damaged());
}

TEST(FrameLedger, AllowsPaddingButNotAShortOrStalePayload) {
    const FramePlan plan(10, 100, 7);
    const auto damaged_by = [&](std::span<const std::byte> payload) {
        FrameLedger ledger(plan);
        ledger.take({1, payload});
        return ledger.damaged();
    };
    std::vector padded(plan.payload_of(1).begin(), plan.payload_of(1).end());
    padded.resize(38);
    EXPECT_FALSE(damaged_by(padded));
    EXPECT_TRUE(damaged_by(plan.payload_of(1).first(9)));
    EXPECT_TRUE(damaged_by(plan.payload_of(0)));
}

TEST(QueueCounters, AFrameReceivedByDmaCountsOnceHoweverTheKernelCountsIt) {
    const auto by_dma = [](const std::string& received) {
        return parse_queue_stats(received + "\ntx_memcpy - 0\ntx_async - 0").value_or(QueueCounters{}).received.by_dma;
    };
    EXPECT_EQ(by_dma("rx_pkts - 40\nrx_memcpy - 10\nrx_async - 60"), 30U);
    EXPECT_EQ(by_dma("rx_pkts - 40\nrx_memcpy - 10\nrx_async - 30"), 30U);
    EXPECT_EQ(by_dma("rx_pkts - 11\nrx_memcpy - 10\nrx_async - 0"), 0U);  // read in the middle of a copy
    EXPECT_EQ(by_dma("rx_pkts - 11\nrx_memcpy - 12\nrx_async - 2"), 0U);
}

TEST(SystemCpu, NeedsEnoughTicksAndIsNeverBelowTheThreads) {
    EXPECT_EQ(trusted_system_cpu_s(Seconds(0.07), Seconds(0.01)), std::nullopt);
    EXPECT_EQ(trusted_system_cpu_s(Seconds(0.4), Seconds(0.6)), std::nullopt);
    EXPECT_EQ(trusted_system_cpu_s(Seconds(0.4), Seconds(0.405)), 0.405);
    EXPECT_EQ(trusted_system_cpu_s(Seconds(0.9), Seconds(0.4)), 0.9);
}

TEST(Points, HeadersOnAnNtbCostWhatIdtReported) {
    EXPECT_NEAR(calculated_header_percent(512, 65458, 78), 13.2, 0.05);
    EXPECT_NEAR(calculated_header_percent(4096, 65458, 78), 1.9, 0.05);
    EXPECT_NEAR(calculated_header_percent(8192, 65458, 78), 0.9, 0.05);
}

/// 1000 KiB from the server to the client, at this rate but for one interval in which nothing came.
Measurement reversed_stream(double gbit_per_s) {
    std::vector samples(samples_per_point, gbit_per_s);
    samples[3] = 0;
    return {.transfer = {.size_bytes = 512, .reverse = true},
            .client = {{.payload_bytes = 1000 * KiB, .samples = samples},
                       {.thread_cpu_s = 0.002, .wire_bytes = 1250 * KiB}},
            .server = {{.payload_bytes = 1000 * KiB}, {.thread_cpu_s = 0.005}}};
}

TEST(Points, CostsBelongToTheirEndAndAStallCounts) {
    const auto point = point_of(reversed_stream(10));
    const auto cost = point.net.value_or(results::NetCost{});
    EXPECT_EQ(point.value, 9.5);
    EXPECT_EQ(cost.sender_cpu_us_per_kib, 5);
    EXPECT_EQ(cost.receiver_cpu_us_per_kib, 2);
    EXPECT_EQ(cost.header_percent_measured, 20);
    EXPECT_EQ(cost.header_percent_calculated, std::nullopt);
    EXPECT_EQ(cost.sender_system_cpu_us_per_kib, std::nullopt);
}

TEST(Points, PeersAddUpButTheirSharedCountersDoNot) {
    const auto point = combined_point_of(std::array{reversed_stream(10), reversed_stream(30)});
    const auto cost = point.net.value_or(results::NetCost{});
    EXPECT_EQ(point.value, 38);
    EXPECT_THAT(cost.peers_gbit_per_s, ElementsAre(9.5, 28.5));
    EXPECT_EQ(cost.header_percent_measured, std::nullopt);
}

TEST(Points, EndsThatDisagreeGiveNoFigure) {
    auto measurement = reversed_stream(10);
    check_accounts(measurement);
    ++measurement.server.tally.payload_bytes;
    EXPECT_THROW(check_accounts(measurement), ProtocolError);
}

}  // namespace
}  // namespace slotbench::net
