#include "gpu/vulkan/choose_memory.hpp"

#include <gmock/gmock.h>

#include "slotbench/base/sizes.hpp"

namespace slotbench::gpu::vulkan {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;
using Choices = std::vector<std::optional<std::uint32_t>>;

// Flags: 1 device-local, 2 visible, 4 coherent, 8 cached, 0xc0 AMD's device-coherent and uncached.
MemoryTable nvidia() {
    return {{{0x0, 1}, {0x1, 0}, {0x6, 1}, {0xe, 1}, {0x7, 0}}, {{80 * GiB, true}, {96 * GiB, false}}};
}

MemoryTable small_bar() {
    return {{{0x7, 2}, {0x1, 0}, {0x6, 1}, {0xe, 1}}, {{8 * GiB, true}, {16 * GiB, false}, {256 * MiB, true}}};
}

MemoryTable radv() {
    return {{{0xc1, 0}, {0xc6, 1}, {0xc7, 0}, {0xce, 1}, {0x1, 0}, {0x1, 0}, {0x6, 1}, {0x7, 0}, {0xe, 1}, {0xe, 1}},
            {{16 * GiB, true}, {16 * GiB, false}}};
}

/// Cached, write-combined, VRAM, mappable VRAM.
Choices choices_for(const MemoryTable& table, std::uint32_t allowed = ~0U) {
    Choices choices;
    for (const auto kind :
         {MemoryKind::host_cached, MemoryKind::host_write_combined, MemoryKind::vram, MemoryKind::mappable_vram}) {
        choices.push_back(choose_memory_type(table, kind, allowed));
    }
    return choices;
}

TEST(ChooseMemory, Nvidia) {
    EXPECT_EQ(choices_for(nvidia()), (Choices{3, 2, 1, 4}));
    EXPECT_TRUE(crosses_pcie(results::DeviceType::discrete, nvidia()));
}

TEST(ChooseMemory, RadvPassesOverDeviceCoherentAndForbiddenTypes) {
    EXPECT_EQ(choices_for(radv()), (Choices{8, 6, 4, 7}));
    EXPECT_EQ(choices_for(radv(), ~(1U << 4U | 1U << 8U)), (Choices{9, 6, 5, 7}));
}

TEST(ChooseMemory, TheDoorbellOnRadvGetsTheDeviceCoherentTwins) {
    EXPECT_EQ(device_coherent_twin(radv(), 7, ~0U), 2U);
    EXPECT_EQ(device_coherent_twin(radv(), 8, ~0U), 3U);
    EXPECT_EQ(device_coherent_twin(radv(), 7, 0), 7U);
    EXPECT_EQ(device_coherent_twin(nvidia(), 4, ~0U), 4U);
}

TEST(ChooseMemory, DiscreteAnvHasOnlyCachedHostMemory) {
    const MemoryTable anv{{{0x1, 0}, {0xe, 1}, {0x7, 0}}, {{12 * GiB, true}, {24 * GiB, false}}};
    EXPECT_EQ(choices_for(anv), (Choices{1, std::nullopt, 0, 2}));
}

TEST(ChooseMemory, ASmallBarServesOnlyTheCpuProbeAndIsNeverFilled) {
    EXPECT_EQ(choices_for(small_bar()), (Choices{3, 2, 1, 0}));
    EXPECT_GE(safe_capacity_bytes(small_bar(), 0), 64 * MiB);
    EXPECT_LT(safe_capacity_bytes(small_bar(), 0), 128 * MiB);
}

TEST(ChooseMemory, WhereEveryTypeIsDeviceLocalACoherentOneIsUsedAndNoLinkIsCrossed) {
    const MemoryTable integrated{{{0x1, 0}, {0x7, 0}, {0xb, 0}, {0xf, 0}}, {{8 * GiB, true}}};
    EXPECT_EQ(choices_for(integrated), (Choices{3, 1, 0, 1}));
    EXPECT_FALSE(crosses_pcie(results::DeviceType::integrated, integrated));
    EXPECT_FALSE(crosses_pcie(results::DeviceType::discrete, integrated));
}

TEST(ChooseMemory, AnApuWithAnInventedSplitCrossesNoLink) {
    EXPECT_FALSE(crosses_pcie(results::DeviceType::integrated, radv()));
}

TEST(ChooseMemory, VramNeverStandsInForForbiddenHostMemory) {
    EXPECT_EQ(choose_memory_type(nvidia(), MemoryKind::host_cached, 1U << 4U), std::nullopt);
}

TEST(ChooseMemory, AnExactTypeMustBeOrdinaryHostMemory) {
    EXPECT_EQ(why_not_host_memory(nvidia(), 2, ~0U), std::nullopt);
    EXPECT_THAT(why_not_host_memory(nvidia(), 4, ~0U), Optional(HasSubstr("not coherent host memory")));
    EXPECT_THAT(why_not_host_memory(nvidia(), 40, ~0U), Optional(HasSubstr("only 5")));
    EXPECT_THAT(why_not_host_memory(radv(), 1, ~0U), Optional(HasSubstr("ordinary")));
}

TEST(ChooseMemory, CapacityFollowsTheBudget) {
    auto table = nvidia();
    table.heaps[0].budget_bytes = 400 * MiB;
    EXPECT_EQ(safe_capacity_bytes(table, 1), 300 * MiB);
}

}  // namespace
}  // namespace slotbench::gpu::vulkan
