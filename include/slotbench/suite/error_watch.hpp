#pragma once

#include <span>

#include "slotbench/host/pci.hpp"
#include "slotbench/results/machine.hpp"

namespace slotbench::suite {

/// Counts the link errors of one path from the moment it is made. The kernel counts for each function (AER), and a
/// GPU's driver for its own link.
class ErrorWatch {
public:
    ErrorWatch(std::shared_ptr<const host::PciBus> bus, std::span<const results::PciDevice> path, bool in_guest);

    /// Sets `errors`, `pcie_errors` and `uptime_s`.
    void describe(results::Slot& slot) const;

private:
    struct Counter {
        std::string address;
        std::optional<host::PcieErrors> before;
    };

    std::shared_ptr<const host::PciBus> bus_;
    std::unique_ptr<host::GpuMonitor> gpu_;
    host::LinkCounters gpu_before_;
    std::vector<Counter> counters_;
    bool in_guest_;
    bool kernel_counts_ = false;  ///< otherwise a counter that stays at 0 says nothing
};

}  // namespace slotbench::suite
