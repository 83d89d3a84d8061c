#include "slotbench/host/gpu_monitor.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "nvml/stand_in_nvml.h"
#include "slotbench/host/machine_primitives.hpp"
#include "support/stand_in_sysfs.hpp"

namespace slotbench::host {
namespace {

using ::testing::ElementsAre;
using ::testing::Optional;

bool knows_nothing(const GpuMonitor& gpu) {
    const auto counters = gpu.link_counters();
    return !(gpu.utilization_percent() || gpu.other_processes() || gpu.clocks().core_mhz || gpu.link_gb_per_s() ||
             counters.replays || counters.corrected || counters.uncorrected || gpu.identity().uuid);
}

class Nvml : public ::testing::Test {
protected:
    Nvml() { *posed_nvml() = {.own_pid = own_process_id()}; }
    std::unique_ptr<GpuMonitor> gpu = open_gpu_monitor("0000:fe:00.0", std::nullopt);
};

TEST_F(Nvml, TellsOfABusyGpu) {
    EXPECT_EQ(gpu->utilization_percent(), 99);
    EXPECT_THAT(gpu->other_processes(),
                Optional(ElementsAre(GpuProcess{4200001, "python3"}, GpuProcess{4200002, "bro\uFFFDwser"})));
    EXPECT_NEAR(gpu->link_gb_per_s().value_or(0), 51.2, 1e-9);
    const auto [core, core_max, memory, memory_max] = gpu->clocks();
    EXPECT_THAT((std::array{core, core_max, memory, memory_max}), ElementsAre(210U, 1980U, 405U, 2619U));
    const auto [replays, corrected, uncorrected] = gpu->link_counters();
    EXPECT_THAT((std::array{replays, corrected, uncorrected}), ElementsAre(17U, 5'000'000'000U, 3U));
    EXPECT_EQ(gpu->identity().uuid, "GPU-01234567-89ab-cdef-0123-456789abcdef");
    EXPECT_EQ(gpu->identity().mig_enabled, std::nullopt);
}

TEST_F(Nvml, WhatFailsIsUnknownAndNotZero) {
    posed_nvml()->field_status = 3;  // not supported
    EXPECT_EQ(gpu->link_counters().replays, 17U);
    EXPECT_FALSE(gpu->link_counters().corrected || gpu->link_counters().uncorrected);
    *posed_nvml() = {.status = 15};  // the GPU is lost
    EXPECT_TRUE(knows_nothing(*gpu));
}

TEST_F(Nvml, IsNotAskedAboutAStandInOrAnotherDevice) {
    const testing::StandInSysfs sysfs;
    EXPECT_TRUE(knows_nothing(*open_gpu_monitor("0000:fe:00.0", sysfs.path())));
    EXPECT_TRUE(knows_nothing(*open_gpu_monitor("00fe:fd:00.0", std::nullopt)));
    EXPECT_TRUE(knows_nothing(*open_gpu_monitor("", std::nullopt)));
}

TEST(OtherProcesses, InAContainerAreNeverThisOneUnderItsOuterNumber) {
    EXPECT_THAT(others_among({900}, 7, false), Optional(ElementsAre(GpuProcess{900})));
    EXPECT_THAT(others_among({7, 900}, 7, true), Optional(ElementsAre(GpuProcess{900})));
    EXPECT_THAT(others_among({7}, 7, false), Optional(ElementsAre()));
    EXPECT_EQ(others_among({7}, 7, true), std::nullopt);
    EXPECT_EQ(others_among({900}, 7, true), std::nullopt);
    EXPECT_THAT(others_among({900, 901}, 7, true), Optional(ElementsAre(GpuProcess{})));
}

class Drm : public ::testing::Test {
protected:
    Drm() {
        sysfs.add(address, "1002:73bf", "0300");
        sysfs.set(address, "drm/renderD128/dev", "226:128");
    }

    void add_client(std::uint32_t pid, const std::string& device, const std::string& usage) const {
        const auto folder = fmt::format("proc/{}/", pid);
        sysfs.write(folder + "comm", "game\n");
        sysfs.write(folder + "fdinfo/5",
                    fmt::format("pos:\t0\ndrm-pdev:\t{}\ndrm-client-id:\t{}\n{}", device, pid, usage));
        create_directories(sysfs.path() / folder / "fd");
        create_symlink("/dev/dri/renderD128", sysfs.path() / folder / "fd/5");
    }

    const std::string address = "0000:03:00.0";
    testing::StandInSysfs sysfs;
    std::unique_ptr<GpuMonitor> gpu = open_gpu_monitor(address, sysfs.path());
};

TEST_F(Drm, ReadsAmdgpusFiles) {
    EXPECT_TRUE(knows_nothing(*gpu));
    sysfs.set(address, "gpu_busy_percent", "87");
    sysfs.set(address, "pp_dpm_sclk", "S: 19Mhz *\n0: 500Mhz \n1: 2575Mhz ");
    sysfs.set(address, "pp_dpm_mclk", "0: 96Mhz \n1: 1000Mhz *");
    EXPECT_EQ(gpu->utilization_percent(), 87);
    const auto [core, core_max, memory, memory_max] = gpu->clocks();
    EXPECT_THAT((std::array{core, core_max, memory, memory_max}), ElementsAre(19U, 2575U, 1000U, 1000U));
}

TEST_F(Drm, AReplayCountThatMayBeADummyIsUnknown) {
    sysfs.set(address, "pcie_replay_count", "0");
    EXPECT_EQ(gpu->link_counters().replays, 0U);
    sysfs.set(address, "ip_discovery/die/0/GC/0/major", "12");
    EXPECT_EQ(gpu->link_counters().replays, std::nullopt);
    sysfs.set(address, "pcie_replay_count", "4");
    EXPECT_EQ(gpu->link_counters().replays, 4U);
}

TEST_F(Drm, ListsOtherClientsOfThisGpuAlone) {
    add_client(own_process_id(), address, "drm-engine-gfx:\t900000000000 ns");
    add_client(4200001, address, "drm-engine-gfx:\t900000000000 ns");
    add_client(4200002, "0000:04:00.0", "drm-engine-gfx:\t5 ns");
    add_client(4200003, address, "drm-engine-gfx:\t0 ns\ndrm-engine-capacity-gfx:\t2");  // it only listed the GPU
    EXPECT_THAT(gpu->other_processes(), Optional(ElementsAre(GpuProcess{4200001, "game"})));
    EXPECT_EQ(gpu->utilization_percent(), 0);  // work long past is no load
}

TEST_F(Drm, UtilizationIsTheRiseOfTheBusiestEngine) {
    add_client(4200001, address, "");
    std::atomic<bool> done = false;
    std::thread driver([&] {
        for (int tick = 0; !done; ++tick) {
            replace_file(
                sysfs.path() / "proc/4200001/fdinfo/5",
                fmt::format("drm-pdev: {}\ndrm-cycles-ccs: {}\ndrm-total-cycles-ccs: {}\ndrm-engine-capacity-ccs: 2\n"
                            "drm-engine-copy: 0 ns",
                            address, 150 * tick, 100 * tick));
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
    });
    double percent = 0;
    for (int attempt = 0; attempt < 200 && percent == 0; ++attempt) {  // on a busy machine the driver may get no turn
        percent = gpu->utilization_percent().value_or(0);
    }
    done = true;
    driver.join();
    EXPECT_DOUBLE_EQ(percent, 75);
}

}  // namespace
}  // namespace slotbench::host
