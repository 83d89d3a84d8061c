#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "slotbench/host/files.hpp"
#include "slotbench/host/gpu_monitor.hpp"
#include "slotbench/results/pci.hpp"

namespace slotbench::host {

/// What the system says of one PCI function, beyond its place in the tree.
struct PciFacts {
    std::optional<std::string> driver;
    std::optional<std::int32_t> numa_node;
    std::optional<std::uint64_t> bar_bytes;  ///< the largest memory window
    std::optional<std::string> iommu;
    std::optional<bool> drives_display;
    std::optional<std::uint64_t> vram_used_bytes;
    bool withheld = false;  ///< a GPU that has its driver, but whose device file this process lacks or may not open
    /// A root port whose errors the kernel handles. Without one, the counters below it stay at 0 whatever happens.
    bool reports_errors = false;
};

/// Advanced Error Reporting's totals.
struct PcieErrors {
    std::uint64_t corrected = 0;
    std::uint64_t uncorrected = 0;

    [[nodiscard]] std::uint64_t total() const { return corrected + uncorrected; }
};

/// A machine's PCI devices. Whatever cannot be read is left unknown. Safe on any thread.
class PciBus {
public:
    virtual ~PciBus() = default;

    /// Every function's address, ID, class and parent, in order of address. It leaves the links unread, since reading
    /// one is slow and can wake the device.
    [[nodiscard]] virtual results::PciTree list() const = 0;
    /// Fills in the links, how they are set up, and the slot's name. It wakes a device that sleeps.
    virtual void read_links(results::PciDevice& device) const = 0;
    [[nodiscard]] virtual results::LinkState current_link(const std::string& address) const = 0;
    [[nodiscard]] virtual PciFacts facts(const std::string& address) const = 0;
    [[nodiscard]] virtual std::optional<PcieErrors> errors(const std::string& address) const = 0;
    [[nodiscard]] virtual bool is_asleep(const std::string& address) const = 0;
    [[nodiscard]] virtual std::unique_ptr<GpuMonitor> monitor(const std::string& address) const = 0;
    /// How long the error counters have been counting.
    [[nodiscard]] virtual std::optional<double> uptime_s() const = 0;
};

/// The running machine's, or that of a stand-in for /sys. Throws Error(bad_input) if the stand-in is no folder.
std::unique_ptr<PciBus> open_pci_bus(const std::optional<Path>& sysfs);

/// The list with every link read, but those of sleeping devices.
results::PciTree read_pci_tree(const std::optional<Path>& sysfs);

/// Gives each device its name from the system's pci.ids, or from the file that SLOTBENCH_PCI_IDS names. It reads the
/// whole file, which takes tens of milliseconds.
void name_pci_devices(results::PciTree& tree);

/// The PCI address of the Windows display adapter with this LUID. Nothing on Linux.
std::optional<std::string> pci_address_of_luid(const std::array<std::uint8_t, 8>& luid);

}  // namespace slotbench::host
