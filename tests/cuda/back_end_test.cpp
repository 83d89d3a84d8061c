// The CUDA back end on the stand-in driver, which ends the process at any misuse of the API.
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>
#include <tuple>

#include "gpu/cuda/context.hpp"
#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu {
namespace {

class CudaBackEnd : public ::testing::Test {
protected:
    static constexpr std::uint64_t bytes = std::uint64_t{64} * 1024;

    CudaBackEnd() { setenv("STAND_IN_GPUS", "0000:01:00.0,0000:0A:00.0", 1); }
    void SetUp() override {
        if (cuda::kernels_ptx().empty()) {
            GTEST_SKIP() << "this build has no CUDA, for want of clang";
        }
        cards = find_devices(Api::cuda);
    }
    ~CudaBackEnd() override {
        unsetenv("STAND_IN_GPUS");
        unsetenv("STAND_IN_NO_PEERS");
    }

    std::unique_ptr<Device> open(std::size_t index) { return open_device(cards.at(index), {.copy_queues = 2}); }

    static std::unique_ptr<Buffer> counting_from(Device& device, std::uint32_t first) {
        auto buffer = device.allocate(Memory::host, bytes);
        std::iota(buffer->words(), buffer->words() + bytes / 4, first);
        return buffer;
    }

    static Steps copying(const Buffer& from, const Buffer& to) { return {{"copy", {Copy{&from, &to, bytes}}}}; }

    static std::uint32_t last_word_of(Device& device, const Buffer& buffer) {
        const auto seen = counting_from(device, 0);
        device.compute().run(copying(buffer, *seen));
        return seen->words()[bytes / 4 - 1];
    }

    std::vector<DeviceInfo> cards;
};

TEST_F(CudaBackEnd, NamesCardsAsSysfsAndNvidiaSmiDo) {
    ASSERT_EQ(cards.size(), 2U);
    EXPECT_EQ(cards[1].address, "0000:0a:00.0");
    EXPECT_EQ(cards[1].gpu_uuid, "c1c1c1c1-c1c1-c1c1-c1c1-c1c1c1c1c1c1");
    EXPECT_EQ(cards[1].driver, "NVIDIA, CUDA 12.4");
}

TEST_F(CudaBackEnd, HoldsPreparedWorkUntilItsStart) {
    const auto device = open(0);
    const auto vram = device->allocate(Memory::vram, bytes);
    device->compute().run({{"clear", {Fill{vram.get()}}}});
    const auto seen = counting_from(*device, 100);
    auto held = device->copy_queues()[0]->prepare(copying(*vram, *seen), Timed::if_possible);
    EXPECT_EQ(seen->words()[0], 100U);
    held.start();
    EXPECT_GT(held.wait().of("copy"), 0);
    EXPECT_EQ(seen->words()[0], 0U);
}

TEST_F(CudaBackEnd, WorkThatIsNeverStartedBlocksNothing) {
    const auto device = open(0);
    const auto from = counting_from(*device, 100);
    const auto vram = device->allocate(Memory::vram, bytes);
    std::ignore = device->compute().prepare({{"clear", {Fill{vram.get()}}}});
    device->compute().run(copying(*from, *vram));
    EXPECT_EQ(last_word_of(*device, *vram), 100 + bytes / 4 - 1);
    std::ignore = device->copy_queues()[1]->prepare(copying(*from, *vram));  // and now its buffers are freed
}

TEST_F(CudaBackEnd, WorkThatRanBeforeItsStartGivesNoTime) {
    const auto device = open(0);
    const auto from = counting_from(*device, 100);
    const auto vram = device->allocate(Memory::vram, bytes);
    const auto start_too_late = [&] {
        auto held = device->compute().prepare(copying(*from, *vram));
        counting_from(*device, 0).reset();  // freeing lets all held work run
        held.start();
        held.wait();
    };
    EXPECT_THROW(start_too_late(), ClockChanged);
    EXPECT_THROW(start_too_late(), ClockChanged);
    EXPECT_THAT(start_too_late, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("before its start")));
    EXPECT_EQ(last_word_of(*device, *vram), 100 + bytes / 4 - 1);
}

TEST_F(CudaBackEnd, OneThreadDrivesSeveralCardsInTurn) {
    const auto first = open(0);
    const auto second = open(1);
    const std::array from{counting_from(*first, 100), counting_from(*second, 200)};
    const std::array to{first->allocate(Memory::vram, bytes), second->allocate(Memory::vram, bytes)};
    std::array held{first->compute().prepare(copying(*from[0], *to[0]), Timed::if_possible),
                    second->compute().prepare(copying(*from[1], *to[1]), Timed::if_possible)};
    std::ranges::for_each(held, &Submission::start);
    std::ranges::for_each(held, &Submission::wait);
    EXPECT_EQ(last_word_of(*first, *to[0]), 100 + bytes / 4 - 1);
    EXPECT_EQ(last_word_of(*second, *to[1]), 200 + bytes / 4 - 1);
}

TEST_F(CudaBackEnd, CopiesAndKernelsReachAPeerOrTheSameCardOpenedTwice) {
    for (const std::size_t index : {1, 0, 1}) {
        const auto sender = open(0);
        const auto receiver = open(index);
        const std::array targets{receiver->allocate(Memory::vram, bytes), receiver->allocate(Memory::vram, bytes)};
        auto first_view = sender->map_peer(*targets[0]);
        const auto second_view = sender->map_peer(*targets[1]);
        const auto from = counting_from(*sender, 7);
        sender->copy_queues()[0]->run(copying(*from, *first_view));
        first_view.reset();  // the second keeps the access
        sender->compute().run(
            {{"copy", {Dispatch{shared::CopyArguments{0, bytes / 16}, {from.get(), second_view.get()}, 4}}}});
        for (const auto& target : targets) {
            EXPECT_EQ(last_word_of(*receiver, *target), 7 + bytes / 4 - 1);
        }
    }
}

TEST_F(CudaBackEnd, PeersAreSkippedWhereTheDriverAllowsNone) {
    setenv("STAND_IN_NO_PEERS", "1", 1);
    const auto sender = open(0);
    const auto receiver = open(1);
    EXPECT_THROW(std::ignore = sender->map_peer(*receiver->allocate(Memory::vram, bytes)), Unsupported);
}

TEST_F(CudaBackEnd, AFailedCallForPeersIsNamed) {
    const auto sender = open(0);
    const auto receiver = open(1);
    const auto target = receiver->allocate(Memory::vram, bytes);
    for (const auto* call : {"cuDeviceCanAccessPeer", "cuCtxEnablePeerAccess"}) {
        setenv("STAND_IN_FAILS", call, 1);
        EXPECT_THAT([&] { return sender->map_peer(*target); },
                    ::testing::ThrowsMessage<Error>(::testing::HasSubstr(call)));
    }
    unsetenv("STAND_IN_FAILS");
    EXPECT_NE(sender->map_peer(*target), nullptr);
}

TEST_F(CudaBackEnd, TooLargeABufferIsOutOfMemory) {
    EXPECT_THROW(std::ignore = open(0)->allocate(Memory::vram, std::uint64_t{1} << 31U), OutOfMemory);
}

TEST_F(CudaBackEnd, TheUsersChoiceOfHostMemoryHoldsForWhatIsUnderTest) {
    for (const auto& options : {DeviceOptions{.write_combined = true}, DeviceOptions{.host_memory_type = 2}}) {
        const auto device = open_device(cards[0], options);
        EXPECT_EQ(device->allocate(Memory::host_for_dma, bytes)->describe().type, 2U);
        EXPECT_EQ(device->allocate(Memory::host_readback, bytes)->describe().type, 1U);
    }
    EXPECT_THROW(open_device(cards[0], {.host_memory_type = 0}), Error);
}

}  // namespace
}  // namespace slotbench::gpu
