#include "slotbench/gpu/choose_devices.hpp"

#include <gmock/gmock.h>

namespace slotbench::gpu {
namespace {

using results::DeviceType;
using ::testing::ElementsAre;

DeviceInfo gpu_at(std::size_t index, const results::Device& device, const char* unusable_because = "") {
    DeviceInfo info{device, index};
    info.unusable_because = unusable_because;
    return info;
}

std::vector<DeviceInfo> workstation() {
    return {gpu_at(0, {.name = "llvmpipe (LLVM 15)", .type = DeviceType::software}),
            gpu_at(1, {.name = "Intel UHD 770", .type = DeviceType::integrated, .address = "0000:00:02.0"}),
            gpu_at(2, {.name = "GeForce RTX 4090", .type = DeviceType::discrete, .address = "0000:01:00.0"}),
            gpu_at(3, {.name = "Radeon RX 7600 (RADV)", .type = DeviceType::discrete, .address = "0000:0e:00.0"}),
            gpu_at(4, {.name = "Radeon RX 7600", .type = DeviceType::discrete, .address = "0000:0e:00.0"}),
            gpu_at(5, {.name = "GeForce GT 640", .type = DeviceType::discrete}, "it is old")};
}

std::vector<std::size_t> chosen(const std::optional<std::string>& wish, std::size_t listed = 6) {
    auto devices = workstation();
    devices.resize(listed);
    std::vector<std::size_t> indices;
    for (const auto& device : choose_devices(devices, wish)) {
        indices.push_back(device.index);
    }
    return indices;
}

ExitCode refusal(const std::string& wish, std::size_t listed = 6) {
    try {
        chosen(wish, listed);
    } catch (const Error& error) {
        return error.code();
    }
    return ExitCode::done;
}

TEST(ChooseDevices, TheDefaultIsTheBestThereIs) {
    EXPECT_THAT(chosen(std::nullopt), ElementsAre(2));
    EXPECT_THAT(chosen(std::nullopt, 2), ElementsAre(1));
    EXPECT_THAT(chosen(std::nullopt, 1), ElementsAre(0));
}

TEST(ChooseDevices, AllIsEachDiscreteCardOnceOrElseTheDefault) {
    EXPECT_THAT(chosen("all"), ElementsAre(2, 3));
    EXPECT_THAT(chosen("ALL", 2), ElementsAre(1));
}

TEST(ChooseDevices, ByIndexAddressNameOrType) {
    EXPECT_THAT(chosen("4"), ElementsAre(4));
    EXPECT_THAT(chosen("4090"), ElementsAre(2));
    EXPECT_THAT(chosen("software"), ElementsAre(0));
    for (const char* wish : {"0000:0E:00.0", "0e:00.0", "00000000:0E:00.0", "radeon"}) {
        EXPECT_THAT(chosen(wish), ElementsAre(3)) << wish;
    }
}

TEST(ChooseDevices, AWishThatFitsNoneOrSeveralIsRefused) {
    EXPECT_EQ(refusal("15"), ExitCode::bad_input);
    EXPECT_EQ(refusal("Voodoo"), ExitCode::bad_input);
    EXPECT_EQ(refusal("GeForce"), ExitCode::bad_input);
    EXPECT_EQ(refusal("discrete", 2), ExitCode::no_device);
    EXPECT_EQ(refusal("640"), ExitCode::no_device);
}

}  // namespace
}  // namespace slotbench::gpu
