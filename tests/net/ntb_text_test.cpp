#include <gmock/gmock.h>

#include "slotbench/base/error.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/ntb_perf_text.hpp"

namespace slotbench::net {
namespace {

TEST(NtbPerfText, ReadsTheLogOfTheKernelsSelfTest) {
    const auto runs = parse_ntb_perf_runs(
        "Running local perf test without DMA\r\n      Peer 0 test statistics:\r\n"
        "0: copied 4000 bytes in 1 usecs, 4000 MBytes/s\r\n1: copied 4000 bytes in 2 usecs, 2000 MBytes/s\r\n"
        "  Passed\r\nRunning remote perf test with DMA\r\n  0: error status -19\r\n");
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_DOUBLE_EQ(runs[0].gbit_per_s(), 32);
    EXPECT_TRUE(runs[0].use_dma == false && !runs[0].from_remote);
    EXPECT_TRUE(runs[1].use_dma == true && runs[1].from_remote && runs[1].error_number == 19);
}

TEST(NtbPerfText, RefusesTextThatFilledTheKernelsBuffer) {
    std::string text = "    Peer 0 test statistics:\n";
    for (int thread = 0; thread < 32; ++thread) {
        if (thread == 16) {
            EXPECT_EQ(parse_ntb_perf_runs(text).at(0).threads, 16U);
        }
        text += std::to_string(thread) + ": copied 1073741824 bytes in 1238453 usecs, 867 MBytes/s\n";
    }
    for (std::size_t limit = 1023; limit < 1100; ++limit) {
        EXPECT_THROW(parse_ntb_perf_runs(text.substr(0, limit)), Error) << limit;
    }
}

TEST(NtbPerfText, RefusesImpossibleFigures) {
    for (const char* text : {"0: copied 5 bytes in 0 usecs, 0 MBytes/s", "0: copied -5 bytes in 1 usecs, 0 MBytes/s",
                             "chunk_order=21", "use_dma=maybe"}) {
        EXPECT_THROW(parse_ntb_perf_runs(text), Error) << text;
    }
}

TEST(NtbPerfText, ReadsEachPeersLinkAndWindow) {
    const auto peers = parse_ntb_perf_info(
        "Port 2 (0), Global index 1:\n\tLink status: down\nPort 4 (1), Global index 2:\n\tLink status: up\n"
        "\tOut buffer size 0x0000000000100000\n\tIn buffer size 0x0000000000000400\n");
    ASSERT_EQ(peers.size(), 2U);
    EXPECT_TRUE(!peers[0].link_up && !peers[0].window_bytes);
    EXPECT_TRUE(peers[1].link_up && peers[1].window_bytes == 0x100000U);
}

TEST(NtbQueues, AShareIsUnknownWithoutCountersOrFramesOrAfterAReset) {
    EXPECT_FALSE(parse_queue_stats(""));
    EXPECT_FALSE(parse_queue_stats("tx_async - \t1\ntx_memcpy - \t2\n"));
    EXPECT_EQ(dma_share_between({10, 10}, {11, 13}), 0.25);
    EXPECT_EQ(dma_share_between({10, 10}, {10, 10}), std::nullopt);
    EXPECT_EQ(dma_share_between({10, 10}, {2, 50}), std::nullopt);
}

}  // namespace
}  // namespace slotbench::net
