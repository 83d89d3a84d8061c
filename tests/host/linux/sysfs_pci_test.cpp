#include <gmock/gmock.h>

#include <cstring>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/machine_primitives.hpp"
#include "support/stand_in_sysfs.hpp"

namespace slotbench::host {
namespace {

class SysfsPci : public ::testing::Test {
protected:
    SysfsPci() {
        sysfs.add("0000:00:01.0", "8086:1901", "0604");
        sysfs.add(gpu, "10de:1b80", "0300", "0000:00:01.0");
    }

    [[nodiscard]] results::PciDevice read(const std::string& address) const {
        results::PciDevice device{address};
        open_pci_bus(sysfs.path())->read_links(device);
        return device;
    }

    void set_registers(const std::string& address, const std::map<unsigned, std::uint32_t>& registers,
                       std::size_t readable = 4096) const {
        std::string space(4096, '\0');
        for (const auto& [offset, value] : registers) {
            std::memcpy(&space[offset], &value, sizeof value);
        }
        sysfs.write("bus/pci/devices/" + address + "/config", space.substr(0, readable));
    }

    const std::string port = "0000:00:01.0";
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

TEST_F(SysfsPci, ReadsAPortsRegistersWhereItMay) {
    // Power management, then PCI Express at 0x58; error reporting, then ACS at 0x2a0.
    const std::map<unsigned, std::uint32_t> registers{{0x34, 0x50},        {0x50, 0x5801},     {0x58, 0x00420010},
                                                      {0x5c, 2},           {0x60, 0x2020},     {0x64, 0x103},
                                                      {0x84, 0x0080001e},  {0x88, 0x00400002}, {0x100, 0x2a010001},
                                                      {0x2a0, 0x0001000d}, {0x2a4, 0x001d005f}};
    sysfs.set_link(port, "max", 16, 16);
    set_registers(port, registers);
    EXPECT_EQ(read(port), (results::PciDevice{.address = port,
                                              .max_link = {8, 16},
                                              .max_payload_bytes = 256,
                                              .payload_limit_bytes = 512,
                                              .max_read_request_bytes = 512,
                                              .target_speed_gts = 5,
                                              .retimers = 1,
                                              .acs_redirects = true}));
    set_registers(port, registers, 64);
    EXPECT_EQ(read(port), (results::PciDevice{.address = port, .max_link = {16, 16}}));
}

TEST_F(SysfsPci, BrokenRegistersSayNothing) {
    set_registers(gpu, {{0x34, 0x50}, {0x50, 0x5001}});  // a list that loops
    EXPECT_EQ(read(gpu), results::PciDevice{gpu});
    sysfs.set(gpu, "config", std::string(4096, '\xff'));
    EXPECT_EQ(read(gpu), results::PciDevice{gpu});
}

TEST_F(SysfsPci, ReadsAspmFromTheKernelOrElseTheRegister) {
    EXPECT_EQ(read(gpu).aspm, "");
    set_registers(gpu, {{0x34, 0x60}, {0x60, 0x00020010}, {0x70, 2}});
    EXPECT_EQ(read(gpu).aspm, "L1");
    sysfs.set(gpu, "link/l1_aspm", "0");
    EXPECT_EQ(read(gpu).aspm, "off");
    sysfs.set(gpu, "link/l1_aspm", "1");
    sysfs.set(gpu, "link/l1_2_aspm", "1");
    EXPECT_EQ(read(gpu).aspm, "L1 L1.2");
}

TEST_F(SysfsPci, AKernelsSlotGivesANumberAndThePortsTrueLimit) {
    sysfs.write("bus/pci/slots/4/address", "0000:01:00\n");
    sysfs.write("bus/pci/slots/4/max_bus_speed", "8.0 GT/s PCIe\n");
    sysfs.set(port, "secondary_bus_number", "1");
    sysfs.set_link(port, "max", 16, 16);
    EXPECT_EQ(read(gpu).slot_number, 4U);
    EXPECT_EQ(read(port).max_link, (results::LinkState{8, 16}));
}

TEST_F(SysfsPci, FirmwareNamesASlotUnlessItContradictsItself) {
    const auto slot = [](const std::string& name, char usage, char bus_number) {
        return std::string{9, 0x11, 0, 0, 1, 0, 0, usage, 0, 0, 0, 0, 0, 0, 0, bus_number, 0} + name +
               std::string(2, '\0');
    };
    const auto table =
        std::string{1, 4, 0, 0, 0, 0} + slot("EMPTY", 3, 1) + slot("PCIEX16_1 ", 4, 1) + slot("M2", 4, 2);
    sysfs.write("firmware/dmi/tables/DMI", table);
    EXPECT_EQ(read(gpu).slot_name, "PCIEX16_1");
    sysfs.write("firmware/dmi/tables/DMI", table + slot("PCIEX16_2", 4, 1));
    EXPECT_EQ(read(gpu).slot_name, "");
    EXPECT_EQ(smbios_slot_names(table.substr(0, table.size() - 1)).size(), 1U);
}

TEST_F(SysfsPci, ATunnelsRateIsKnownWhereAllCablesAgree) {
    sysfs.write("bus/thunderbolt/devices/0-1/rx_speed", "20.0 Gb/s\n");
    sysfs.write("bus/thunderbolt/devices/0-1/rx_lanes", "2\n");
    EXPECT_EQ(bus->list().tunnel_gbit_per_s, 40);
    sysfs.write("bus/thunderbolt/devices/1-1/rx_speed", "10.0 Gb/s\n");
    sysfs.write("bus/thunderbolt/devices/1-1/rx_lanes", "2\n");
    EXPECT_EQ(bus->list().tunnel_gbit_per_s, std::nullopt);
}

TEST_F(SysfsPci, AGpuWithoutItsDeviceFileIsWithheld) {
    EXPECT_FALSE(bus->facts(gpu).withheld);
    sysfs.write("proc/driver/nvidia/gpus/" + gpu + "/information", "Model: \t Card\nDevice Minor: \t 2\n");
    EXPECT_TRUE(bus->facts(gpu).withheld);
    sysfs.write("dev/nvidia2", "");
    EXPECT_FALSE(bus->facts(gpu).withheld);
}

TEST_F(SysfsPci, AGpuThatAContainerWasNotGivenIsWithheld) {
    sysfs.write("proc/driver/nvidia/gpus/0000:02:00.0/information", "Device Minor: 1\n");
    EXPECT_FALSE(bus->facts(gpu).withheld);  // with no driver it is broken, not withheld
    sysfs.set_driver(gpu, "nvidia");
    EXPECT_TRUE(bus->facts(gpu).withheld);
}

TEST(SysfsMachine, TheTightestCgroupAboveTheProcessLimitsMemory) {
    const testing::StandInSysfs root;
    root.write("proc/self/cgroup", "0::/slurm/job_7/step_0\n");
    EXPECT_EQ(cgroup_memory_left(root.path()), std::nullopt);
    root.write("fs/cgroup/slurm/memory.max", "9000\n");
    root.write("fs/cgroup/slurm/job_7/memory.max", "4000\n");
    root.write("fs/cgroup/slurm/job_7/memory.stat", "anon_thp 1\nanon 1500\n");
    root.write("fs/cgroup/slurm/job_7/step_0/memory.max", "max\n");
    EXPECT_EQ(cgroup_memory_left(root.path()), 2500U);
    root.write("proc/self/cgroup", "5:cpu:/\n4:memory:/job\n");
    root.write("fs/cgroup/memory/job/memory.limit_in_bytes", "700\n");
    EXPECT_EQ(cgroup_memory_left(root.path()), 700U);
}

TEST(SysfsMachine, AnArmProcessorIsNamedByItsNumbers) {
    const testing::StandInSysfs root;
    root.write("cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n");
    EXPECT_EQ(cpu_name_in(root.path() / "cpuinfo"), "Arm implementer 0x41 part 0xd4f");
}

TEST(SysfsMachine, AspmThatTheKernelLeavesAloneIsNotItsDefault) {
    const testing::StandInSysfs root;
    root.write("module/pcie_aspm/parameters/policy", "[default] performance\n");
    EXPECT_EQ(read_sysfs_aspm_policy(root.path()), "default");
    root.write("proc/cmdline", "ro pcie_aspm=off quiet\n");
    EXPECT_EQ(read_sysfs_aspm_policy(root.path()), "left to the firmware");
}

}  // namespace
}  // namespace slotbench::host
