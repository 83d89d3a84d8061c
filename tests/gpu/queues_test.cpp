#include <gmock/gmock.h>

#include "gpu/vulkan/choose_queues.hpp"
#include "slotbench/gpu/timestamps.hpp"

namespace slotbench::gpu::vulkan {
namespace {

constexpr VkQueueFlags universal = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
constexpr VkQueueFlags copy_engine = VK_QUEUE_TRANSFER_BIT | VK_QUEUE_SPARSE_BINDING_BIT;
constexpr VkQueueFlags video_engine = copy_engine | 0x20U;
using QueueChoices = std::vector<QueueChoice>;

TEST(ChooseQueues, CopyEnginesComeFirstAndVideoEnginesNever) {
    const QueueFamilies families{{universal, 16, 64}, {video_engine, 4, 32}, {copy_engine, 2, 64}};
    EXPECT_EQ(choose_copy_queues(families, 3), (QueueChoices{{2, 0}, {2, 1}, {0, 0}}));
    EXPECT_EQ(choose_copy_queues(families, 0), QueueChoices{});
}

TEST(ChooseQueues, WithoutACopyEngineComputeQueuesServe) {
    EXPECT_EQ(choose_copy_queues({{universal, 1, 64}, {VK_QUEUE_COMPUTE_BIT, 4, 64}}, 2),
              (QueueChoices{{0, 0}, {1, 0}}));
    EXPECT_EQ(choose_copy_queues({{universal, 1, 64}}, 2), (QueueChoices{{0, 0}}));
}

TEST(ChooseQueues, ComputePrefersAFamilyWithTimestamps) {
    EXPECT_EQ(choose_compute_family({{universal, 1, 0}, {VK_QUEUE_COMPUTE_BIT, 1, 36}}), 1U);
    EXPECT_EQ(choose_compute_family({{copy_engine, 1, 64}, {universal, 1, 0}}), 1U);
    EXPECT_EQ(choose_compute_family({{copy_engine, 1, 64}}), std::nullopt);
}

TEST(Timestamps, AWrapOf36BitsWithAFractionalPeriod) {
    EXPECT_NEAR(elapsed_ns((std::uint64_t{1} << 36U) - 10, 5, 36, 52.08), 781.2, 1e-9);
    EXPECT_EQ(elapsed_ns(~std::uint64_t{0}, 1, 64, 1), 2);
}

TEST(Timestamps, LagIsSuspectedOnlyIfNoLongSubmissionFillsTheWait) {
    ClockLag lag;
    for (int submission = 0; submission < 4; ++submission) {
        EXPECT_FALSE(lag.suspected());
        lag.note(5e3, 60e3);
        lag.note(2e6, 4e6);
    }
    EXPECT_TRUE(lag.suspected());
    lag.note(2e6, 2.1e6);
    EXPECT_FALSE(lag.suspected());
}

TEST(Timestamps, StandingStillOrOutrunningTheHostIsNotCredible) {
    EXPECT_TRUE(timestamps_are_credible(0.9e6, 1e6));
    EXPECT_FALSE(timestamps_are_credible(0, 1e6));
    EXPECT_FALSE(timestamps_are_credible(2e6, 1e6));
}

}  // namespace
}  // namespace slotbench::gpu::vulkan
