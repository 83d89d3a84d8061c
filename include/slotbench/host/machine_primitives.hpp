#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "slotbench/base/text.hpp"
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
const char* nvml_library_name();
std::uint32_t own_process_id();
/// Whether this process is in a container that numbers its processes apart from the host's.
bool has_own_process_ids();
/// Whether the file is there, and this process may open it to read and write.
bool may_open_device(const Path& node);

// From a folder laid out as Linux's /sys.
Firmware read_sysfs_firmware(const Path& sysfs);
std::optional<std::string> read_sysfs_aspm_policy(const std::optional<Path>& stand_in);
std::optional<std::string> read_sysfs_hardware_id(const Path& sysfs);
std::unique_ptr<PciBus> sysfs_pci_bus(const std::optional<Path>& stand_in);
std::unique_ptr<GpuMonitor> drm_monitor(const std::string& pci_address, const std::optional<Path>& sysfs);
std::optional<double> read_sysfs_tunnel_gbit_per_s(const Path& sysfs);
void read_sysfs_settings(const Path& folder, results::PciDevice& device);
/// The number before the unit, as in "16.0 GT/s PCIe".
std::optional<double> read_link_speed(const Path& file);
std::vector<NumaNode> read_sysfs_numa_nodes(const Path& sysfs);

/// The slots that firmware names and that the kernel numbers.
class SysfsSlots {
public:
    explicit SysfsSlots(const Path& sysfs);
    void describe(const Path& folder, results::PciDevice& device) const;

private:
    std::map<std::string, std::string> printed_names_;
    std::map<std::string, Path> numbered_;  ///< by domain:bus:device
};

inline Path proc_folder(const std::optional<Path>& stand_in) {
    return stand_in.value_or("/") / "proc";
}

template <class Integer>
std::optional<Integer> read_decimal(const Path& file) {
    return parse_integer<Integer>(read_attribute(file).value_or(""));
}

/// The value on the first line of the file that reads KEY, the separator, VALUE.
std::optional<std::string> read_keyed_value(const Path& file, std::string_view key, char separator);
std::optional<std::string> cpu_name_in(const Path& cpuinfo);
/// What the tightest of this process's memory cgroups, of either version, still allows.
std::optional<std::uint64_t> cgroup_memory_left(const std::optional<Path>& stand_in);

/// A folder's entries in order of name; none if it cannot be read.
std::vector<Path> entries_of(const Path& folder);

// From the processor, on x86.
std::optional<std::string> cpuid_name();
bool cpuid_shows_hypervisor();

/// The 32 bits at an offset of a device's configuration space.
using ReadRegister = std::function<std::optional<std::uint32_t>(unsigned offset)>;
void read_express_registers(const ReadRegister& read, results::PciDevice& device);
/// The size that PCI Express encodes as 0 to 5.
std::optional<std::uint32_t> packet_bytes_of(std::optional<std::uint32_t> code);

/// The printed names of the slots in use, by the PCI address that the firmware's table gives each.
std::map<std::string, std::string> smbios_slot_names(std::string_view table);

/// The processes of a driver's list that are surely not this one. Nothing where that cannot be told.
std::optional<std::vector<GpuProcess>> others_among(std::set<std::uint32_t> pids, std::uint32_t own, bool in_container);

bool is_virtual_firmware(const Firmware& firmware);
results::Platform platform_from(const MachineFacts& facts);

}  // namespace slotbench::host
