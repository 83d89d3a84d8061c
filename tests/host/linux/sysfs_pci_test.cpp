#include <gmock/gmock.h>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/pci.hpp"
#include "support/stand_in_sysfs.hpp"

namespace slotbench::host {
namespace {

class SysfsPci : public ::testing::Test {
protected:
    SysfsPci() {
        sysfs.add("0000:00:01.0", "8086:1901", "0604");
        sysfs.add(gpu, "10de:1b80", "0300", "0000:00:01.0");
    }

    const std::string gpu = "0000:01:00.0";
    testing::StandInSysfs sysfs;
    std::unique_ptr<PciBus> bus = open_pci_bus(sysfs.path());
};

TEST_F(SysfsPci, ListsWithoutReadingLinks) {
    sysfs.set(gpu, "modalias", "pci:v000010DEd00002684sv00001043sd000088E2bc03sc02i00");
    sysfs.set(gpu, "current_link_speed", "8 GT/s");
    auto device = bus->list().devices.at(1);
    EXPECT_EQ(device, (results::PciDevice{gpu, "10de:2684", "0302", "0000:00:01.0"}));
    bus->read_links(device);
    EXPECT_EQ(device.link, (results::LinkState{8, std::nullopt}));
}

TEST_F(SysfsPci, WhatIsUnreadableIsUnknown) {
    sysfs.set(gpu, "numa_node", "-1");
    sysfs.set(gpu, "resource", "junk");
    sysfs.set(gpu, "drm/card0/dev", "226:0");
    const auto facts = bus->facts(gpu);
    EXPECT_FALSE(facts.driver || facts.numa_node || facts.bar_bytes || facts.iommu || facts.drives_display);
    EXPECT_FALSE(bus->errors(gpu));
}

TEST_F(SysfsPci, ReadsTheFactsOfADevice) {
    sysfs.set_driver(gpu, "amdgpu");
    sysfs.set(gpu, "numa_node", "1");
    sysfs.set(gpu, "resource",
              "0xf6000000 0xf6ffffff 0x40200\n0xe0000000 0xefffffff 0x14220c\n0x0 0x0 0x0\n0x0 0x0 0x0\n0x0 0x0 0x0\n"
              "0xe000 0xe07f 0x40101\n0x0 0x0 0x0\n0x100000000 0x1ffffffff 0x14220c");
    sysfs.set(gpu, "iommu_group/type", "identity");
    sysfs.set(gpu, "drm/card0/card0-DP-2/status", "disconnected");
    const auto facts = bus->facts(gpu);
    EXPECT_EQ(facts.driver, "amdgpu");
    EXPECT_EQ(facts.numa_node, 1);
    EXPECT_EQ(facts.bar_bytes, 256 * MiB);
    EXPECT_EQ(facts.iommu, "passthrough");
    EXPECT_EQ(facts.drives_display, false);
    sysfs.set(gpu, "drm/card0/card0-DP-1/status", "connected");
    EXPECT_EQ(bus->facts(gpu).drives_display, true);
}

TEST_F(SysfsPci, ReadsErrorTotals) {
    sysfs.set(gpu, "aer_dev_correctable", "RxErr 3\nBadTLP 5\nTOTAL_ERR_COR 7");
    sysfs.set(gpu, "aer_dev_nonfatal", "TOTAL_ERR_NONFATAL 2");
    sysfs.set(gpu, "aer_dev_fatal", "TOTAL_ERR_FATAL 1");
    const auto errors = bus->errors(gpu).value_or(PcieErrors{});
    EXPECT_EQ(errors.corrected, 7U);
    EXPECT_EQ(errors.uncorrected, 3U);
}

}  // namespace
}  // namespace slotbench::host
