#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/host/numa.hpp"
#include "slotbench/host/pci.hpp"
#include "slotbench/results/machine.hpp"

// What the portable readers of the machine share with each operating system's.

namespace slotbench::host {

/// What the firmware says, word for word.
struct Firmware {
    std::optional<std::string> system_vendor;
    std::optional<std::string> system_name;
    std::optional<std::string> board_vendor;
    std::optional<std::string> board_name;
    std::optional<std::string> bios_version;
    std::optional<std::string> bios_date;
};

struct MachineFacts {
    Firmware firmware;
    results::Platform platform;                  ///< all but the name, id, board and BIOS
    std::optional<std::string> installation_id;  ///< random and private, but the same in cloned images
    std::optional<std::string> hardware_id;      ///< tells clones apart, but may be guessable
};

// From each operating system.
MachineFacts native_machine_facts();
std::unique_ptr<PciBus> native_pci_bus();
std::vector<NumaNode> native_numa_nodes();
/// The node of the page at each address.
std::vector<std::optional<int>> nodes_of_addresses(const std::vector<const void*>& addresses);

// From a folder laid out as Linux's /sys.
Firmware read_sysfs_firmware(const Path& sysfs);
std::optional<std::string> read_sysfs_aspm_policy(const Path& sysfs);
std::optional<std::string> read_sysfs_hardware_id(const Path& sysfs);
std::unique_ptr<PciBus> sysfs_pci_bus(const Path& sysfs, bool under_hypervisor);
std::vector<NumaNode> read_sysfs_numa_nodes(const Path& sysfs);

/// A folder's entries in order of name; none if it cannot be read.
std::vector<Path> entries_of(const Path& folder);

// From the processor, on x86.
std::optional<std::string> cpuid_name();
bool cpuid_shows_hypervisor();

bool is_virtual_firmware(const Firmware& firmware);
results::Platform platform_from(const MachineFacts& facts);

}  // namespace slotbench::host
