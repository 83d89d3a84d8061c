#include "slotbench/host/machine.hpp"

#include <gmock/gmock.h>

#include "slotbench/host/machine_primitives.hpp"
#include "support/temporary_folder.hpp"

namespace slotbench::host {
namespace {

TEST(Platform, IsNamedAfterTheBoardAndCpu) {
    MachineFacts facts{{"System manufacturer", "System Product Name", "Maker", "Z170-A", "3802", "03/15/2018"}};
    facts.platform.cpu = "  Intel(R) Core(TM) i5-6600K CPU @ 3.50GHz";
    EXPECT_EQ(platform_from(facts).name, "Z170-A, Intel Core i5-6600K");
    EXPECT_EQ(platform_from(facts).board, "Maker Z170-A");
    EXPECT_EQ(platform_from(facts).bios, "3802, 03/15/2018");

    facts.firmware.board_name = "To Be Filled By O.E.M.";
    facts.platform.cpu = "AMD Ryzen 9 9950X 16-Core Processor    ";
    EXPECT_EQ(platform_from(facts).name, "AMD Ryzen 9 9950X");
    EXPECT_EQ(platform_from(facts).board, std::nullopt);
    EXPECT_EQ(platform_from({}), results::Platform{.name = "unknown platform"});
}

TEST(Platform, TheIdTellsClonesApartAndSurvivesUpdates) {
    MachineFacts facts{.installation_id = std::string(32, 'a'), .hardware_id = "02:00:00:00:00:01"};
    const auto id = platform_from(facts).machine;
    EXPECT_EQ(id.value_or("").size(), 12U);
    facts.firmware.bios_version = facts.platform.kernel = "newer";
    EXPECT_EQ(platform_from(facts).machine, id);
    facts.hardware_id = "02:00:00:00:00:02";
    EXPECT_NE(platform_from(facts).machine, id);
    facts.installation_id.reset();
    EXPECT_EQ(platform_from(facts).machine.value_or("").size(), 5U);  // too short to give the address away
}

TEST(Platform, OnlyFixedNetworkPortsGoIntoTheId) {
    const testing::TemporaryFolder sysfs;
    const auto add_port = [&](const std::string& name, const char* address, const char* origin, const char* file) {
        sysfs.write("class/net/" + name + "/address", address);
        sysfs.write("class/net/" + name + "/addr_assign_type", origin);
        sysfs.write("class/net/" + name + "/" + file, "");
    };
    add_port("bridge", "01", "0", "mtu");
    add_port("random", "02", "1", "device/vendor");
    sysfs.write("class/nvme/nvme0/serial", "S123");
    EXPECT_EQ(read_sysfs_hardware_id(sysfs.path()), "S123");
    add_port("eno1", "04", "0", "device/vendor");
    add_port("eno2", "03", "0", "device/vendor");
    EXPECT_EQ(read_sysfs_hardware_id(sysfs.path()), "03");
}

TEST(Platform, AStandInSuppliesTheBoard) {
    const testing::TemporaryFolder sysfs;
    sysfs.write("class/dmi/id/board_name", "X670E Test\n");
    sysfs.write("module/pcie_aspm/parameters/policy", "default performance [powersave] powersupersave\n");
    const auto platform = describe_platform(sysfs.path());
    EXPECT_EQ(platform.board, "X670E Test");
    EXPECT_EQ(platform.aspm_policy, "powersave");
}

TEST(Platform, TheRunningMachineIsDescribedTheSameTwice) {
    const auto platform = describe_platform(std::nullopt);
    EXPECT_TRUE(platform.os && platform.kernel);
    EXPECT_EQ(describe_platform(std::nullopt), platform);
}

TEST(Platform, BareMetalInACloudIsNoGuest) {
    EXPECT_TRUE(is_virtual_firmware({"Amazon EC2", "g5.xlarge"}));
    EXPECT_FALSE(is_virtual_firmware({"Amazon EC2", "g4dn.metal"}));
    EXPECT_TRUE(is_virtual_firmware({"Microsoft Corporation", "Virtual Machine"}));
    EXPECT_FALSE(is_virtual_firmware({"Microsoft Corporation", "Surface Book 3"}));
}

}  // namespace
}  // namespace slotbench::host
