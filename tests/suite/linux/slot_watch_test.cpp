#include "slotbench/suite/slot_watch.hpp"

#include <gmock/gmock.h>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/suite/run.hpp"
#include "support/refusal.hpp"
#include "support/stand_in_sysfs.hpp"

namespace slotbench::suite {
namespace {

using results::Attachment;
using results::LinkState;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A GPU that idles at 2.5 GT/s in a PCIe 4 x16 slot of the CPU.
class WatchedSlot : public ::testing::Test {
protected:
    WatchedSlot() {
        sysfs.add(port, "1022:1483", "0604");
        sysfs.add(gpu, "10de:2684", "0300", port);
        sysfs.set_link(port, "max", 16, 16);
        sysfs.set_link(gpu, "max", 32, 16);
        sysfs.set_link(gpu, "current", 2.5, 16);
    }

    void load_at(SlotWatch& watch, double speed_gts, int width) {
        sysfs.set_link(gpu, "current", speed_gts, width);
        watch.note_load();
    }

    std::vector<std::string> codes_after(const SlotWatch& watch) {
        watch.describe(result);
        std::vector<std::string> codes;
        for (const auto& warning : analysis::judged(result).warnings) {
            codes.push_back(warning.code);
        }
        return codes;
    }

    results::Slot slot_of(const SlotWatch& watch) {
        watch.describe(result);
        return result.slot.value_or(results::Slot{});
    }

    [[nodiscard]] Machine machine(const std::vector<results::Device>& listed = {}) const {
        const std::shared_ptr bus = host::open_pci_bus(sysfs.path());
        Machine made{bus, bus->list()};
        for (const auto& each : listed) {
            made.devices.push_back({each});
        }
        number_cards(made);
        return made;
    }

    [[nodiscard]] std::string visibility(const std::vector<results::Device>& listed,
                                         const Request& request = {}) const {
        return testing::refusal_of([&] { choose_targets(machine(listed), request); });
    }

    const std::string port = "0000:00:03.1";
    const std::string gpu = "0000:01:00.0";
    const results::Device software{"llvmpipe", results::DeviceType::software};
    results::Device device{"Card", results::DeviceType::discrete, "10de:2684", gpu, {}, true};
    testing::StandInSysfs sysfs;
    results::Result result;
};

TEST_F(WatchedSlot, AnIdleLinkIsNotDegraded) {
    SlotWatch watch(machine(), device);
    EXPECT_THAT(codes_after(watch), IsEmpty());
    EXPECT_EQ(slot_of(watch).link.load, LinkState{});
    load_at(watch, 16, 16);
    load_at(watch, 2.5, 16);
    EXPECT_THAT(codes_after(watch), IsEmpty());
    EXPECT_EQ(slot_of(watch).link, (results::SlotLink{gpu, {2.5, 16}, {16, 16}, {16, 16}, {32, 16}, {16, 16}}));
    EXPECT_EQ(slot_of(watch).label, "cpu-03.1");
    EXPECT_EQ(watch.link_now(), (LinkState{2.5, 16}));
    EXPECT_NEAR(analysis::ceiling_of(result).gb_per_s().value_or(0), 31.5, 0.01);
}

TEST_F(WatchedSlot, ALinkThatStaysLowIsWarnedOfOnce) {
    result.warnings = {{"no_pcie_link", "kept"}};
    SlotWatch watch(machine(), device);
    load_at(watch, 8, 4);
    watch.describe(result);
    EXPECT_THAT(codes_after(watch), ElementsAre("no_pcie_link", "link_narrow", "link_slow"));
    EXPECT_NEAR(analysis::ceiling_of(result).gb_per_s().value_or(0), 3.94, 0.01);
    load_at(watch, 16, 16);
    EXPECT_THAT(codes_after(watch), ElementsAre("no_pcie_link"));
}

TEST_F(WatchedSlot, AGuestKnowsOnlyTheCardsEnd) {
    sysfs.set(port, "vendor", "0x1b36");
    sysfs.set(port, "device", "0x000c");
    SlotWatch watch(machine(), device);
    load_at(watch, 16, 16);
    EXPECT_THAT(codes_after(watch), ElementsAre("link_below_card"));
    load_at(watch, 32, 16);
    EXPECT_THAT(codes_after(watch), IsEmpty());
    EXPECT_EQ(slot_of(watch).attachment, Attachment::virtual_machine);
    EXPECT_EQ(slot_of(watch).chipset_hops, std::nullopt);
    EXPECT_EQ(slot_of(watch).link.best, (LinkState{32, 16}));
}

TEST_F(WatchedSlot, CountersThatTheKernelDoesNotFeedAreUnknownUntilTheyRise) {
    sysfs.set(gpu, "aer_dev_correctable", "TOTAL_ERR_COR 0");
    sysfs.set(port, port + ":pcie010", "");
    const SlotWatch watch(machine(), device);
    EXPECT_EQ(slot_of(watch).pcie_errors, std::nullopt);
    sysfs.set(gpu, "aer_dev_correctable", "TOTAL_ERR_COR 2");
    EXPECT_EQ(slot_of(watch).pcie_errors, 2U);
    sysfs.set(port, port + ":pcie002", "");
    EXPECT_EQ(slot_of(SlotWatch(machine(), device)).pcie_errors, 0U);
}

TEST_F(WatchedSlot, OnlyErrorsThatRoseCount) {
    EXPECT_EQ(slot_of(SlotWatch(machine(), device)).pcie_errors, std::nullopt);
    sysfs.set(port, "aer_dev_correctable", "TOTAL_ERR_COR 40");
    const SlotWatch watch(machine(), device);
    EXPECT_THAT(codes_after(watch), IsEmpty());
    EXPECT_EQ(slot_of(watch).pcie_errors, 0U);
    sysfs.set(port, "aer_dev_correctable", "TOTAL_ERR_COR 43");
    ASSERT_THAT(codes_after(watch), ElementsAre("pcie_errors"));
    EXPECT_THAT(analysis::judged(result).warnings[0].message, HasSubstr(port));
    EXPECT_EQ(watch.errors_so_far(), 3U);
    sysfs.set(port, "aer_dev_correctable", "TOTAL_ERR_COR 1");
    EXPECT_EQ(slot_of(watch).pcie_errors, std::nullopt);
}

TEST_F(WatchedSlot, ASmallBarIsWarnedOf) {
    device.vram_bytes = 24 * GiB;
    sysfs.set(gpu, "resource", "0xe0000000 0xefffffff 0x14220c");
    EXPECT_THAT(codes_after(SlotWatch(machine(), device)), ElementsAre("no_resizable_bar"));
    sysfs.set(gpu, "resource", "0x800000000 0xfffffffff 0x14220c");
    EXPECT_THAT(codes_after(SlotWatch(machine(), device)), IsEmpty());
}

TEST_F(WatchedSlot, FarMemoryIsWarnedOf) {
    sysfs.set(gpu, "numa_node", "1");
    const SlotWatch watch(machine(), device);
    for (const auto& listed : {device, results::Device{.id = device.id}}) {
        auto two_nodes = machine({listed});
        two_nodes.nodes = {{0, {0}}, {1, {1}}};
        EXPECT_EQ(choose_targets(two_nodes, {}).at(0).node.value_or(host::NumaNode{}).id, 1);
    }
    result.options.numa_node = 0;
    EXPECT_THAT(codes_after(watch), ElementsAre("far_numa_node"));
    result.options.numa_node = 1;
    EXPECT_THAT(codes_after(watch), IsEmpty());
    result.benchmarks = {{.memory = results::MemoryUse{.numa_node = 0}}};
    EXPECT_THAT(codes_after(watch), ElementsAre("far_numa_node"));
}

TEST_F(WatchedSlot, TheUsersWordIsMarked) {
    const SlotWatch watch(machine(), device, {"bottom", Attachment::chipset});
    const auto slot = slot_of(watch);
    EXPECT_EQ(std::tuple(slot.label, slot.attachment, slot.attachment_basis),
              std::tuple("bottom", Attachment::chipset, results::Basis::user));
    EXPECT_EQ(slot.chipset_hops, std::nullopt);
    EXPECT_THAT(slot.notes, ElementsAre(HasSubstr("cpu")));
    EXPECT_THAT(codes_after(watch), ElementsAre("chipset_lanes", "attachment_differs"));
}

TEST_F(WatchedSlot, AnIdMatchesOnlyWhereItIsAlone) {
    device.address.reset();
    EXPECT_EQ(slot_of(SlotWatch(machine(), device)).link.address, gpu);
    sysfs.add("0000:02:00.0", "10de:2684", "0300", port);
    EXPECT_EQ(slot_of(SlotWatch(machine(), device)).attachment, Attachment::unknown);
}

TEST_F(WatchedSlot, ADiscreteGpuIsNeverCalledIntegrated) {
    device.address = "0000:00:05.0";
    sysfs.add("0000:00:05.0", "10de:2684", "0300");
    EXPECT_EQ(slot_of(SlotWatch(machine(), device)).attachment, Attachment::unknown);
}

TEST_F(WatchedSlot, ASoftwareDeviceHasNoSlot) {
    SlotWatch watch(machine(), software);
    watch.note_load();
    EXPECT_EQ(slot_of(watch), results::Slot{.label = "software"});
    EXPECT_THAT(codes_after(watch), ElementsAre("no_pcie_link"));
    EXPECT_EQ(analysis::ceiling_of(result).gb_per_s(), std::nullopt);
}

TEST_F(WatchedSlot, AGpuThatVulkanLacksIsExplained) {
    sysfs.add("0000:02:00.0", "1a03:2000", "0300", port);
    EXPECT_EQ(visibility({software, device}), "");
    EXPECT_THAT(visibility({software}), ::testing::AllOf(::testing::StartsWith("3: "), HasSubstr("no driver")));
    sysfs.set_driver(gpu, "nvidia");
    EXPECT_THAT(visibility({}), HasSubstr("probably failed"));  // the stand-in for NVML does not know it
    sysfs.set(gpu, "power_state", "D3cold");                    // and could not be expected to
    EXPECT_THAT(visibility({}), HasSubstr("NVIDIA_DRIVER_CAPABILITIES"));
    sysfs.set_driver(gpu, "vfio-pci");
    EXPECT_THAT(visibility({}), HasSubstr("virtual machine"));
}

TEST_F(WatchedSlot, ATwinKeptByASchedulerIsMissedOnlyWhenExpected) {
    sysfs.add("0000:02:00.0", "10de:2684", "0300", port);
    EXPECT_THAT(visibility({device}), HasSubstr("0000:02:00.0"));
    sysfs.set_driver("0000:02:00.0", "nvidia");
    EXPECT_EQ(visibility({device}), "");
    EXPECT_EQ(visibility({device, software}, {.expected = {.gpus = 1}}), "");
    EXPECT_THAT(visibility({device, software}, {.expected = {.gpus = 2}}),
                ::testing::AllOf(::testing::StartsWith("4: "), HasSubstr("0000:02:00.0")));
}

}  // namespace
}  // namespace slotbench::suite
