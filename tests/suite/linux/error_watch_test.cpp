#include "slotbench/suite/error_watch.hpp"

#include <gmock/gmock.h>

#include "support/stand_in_sysfs.hpp"

namespace slotbench::suite {
namespace {

class WatchedErrors : public ::testing::Test {
protected:
    WatchedErrors() {
        sysfs.add(port, "1022:1483", "0604");
        sysfs.add(gpu, "1002:73bf", "0300", port);
        sysfs.set(gpu, "aer_dev_correctable", "TOTAL_ERR_COR 0");
        sysfs.write("proc/uptime", "3600.50 1.00\n");
    }

    [[nodiscard]] ErrorWatch begin(bool in_guest = false) const { return {bus, bus->list().devices, in_guest}; }

    static results::Slot counts_of(const ErrorWatch& watch) {
        results::Slot slot;
        watch.describe(slot);
        return slot;
    }

    const std::string port = "0000:00:03.1";
    const std::string gpu = "0000:01:00.0";
    testing::StandInSysfs sysfs;
    std::shared_ptr<const host::PciBus> bus = host::open_pci_bus(sysfs.path());
};

TEST_F(WatchedErrors, ZeroIsKnownOnlyBelowARealPortThatReportsErrors) {
    EXPECT_EQ(counts_of(begin()), results::Slot{});
    sysfs.set(port, port + ":pcie002", "");
    EXPECT_EQ(counts_of(begin()).pcie_errors, 0U);
    EXPECT_EQ(counts_of(begin(true)), results::Slot{});
}

TEST_F(WatchedErrors, TheCardsOwnCountServesAGuest) {
    sysfs.set(gpu, "pcie_replay_count", "40");
    const auto watch = begin(true);
    EXPECT_EQ(counts_of(watch).pcie_errors, 0U);
    sysfs.set(gpu, "pcie_replay_count", "45");
    const auto slot = counts_of(watch);
    EXPECT_EQ(slot.pcie_errors, 5U);
    EXPECT_THAT(slot.errors,
                ::testing::ElementsAre(results::PathErrors{.address = gpu, .replays = 5, .replays_since_boot = 45}));
    EXPECT_EQ(slot.uptime_s, 3600.5);
}

TEST_F(WatchedErrors, WhatBothCountIsNotAddedTwice) {
    sysfs.set(gpu, "pcie_replay_count", "0");
    sysfs.set(gpu, "aer_dev_correctable", "TOTAL_ERR_COR 100");
    const auto watch = begin();
    sysfs.set(gpu, "pcie_replay_count", "5");
    sysfs.set(gpu, "aer_dev_correctable", "TOTAL_ERR_COR 107");
    const auto slot = counts_of(watch);
    EXPECT_EQ(slot.pcie_errors, 7U);
    EXPECT_EQ(slot.errors.at(0).corrected_since_boot, 107U);
}

}  // namespace
}  // namespace slotbench::suite
