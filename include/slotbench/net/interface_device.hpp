#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "slotbench/host/files.hpp"
#include "slotbench/net/interface.hpp"
#include "slotbench/results/net.hpp"

// What Linux's sysfs, and debugfs under it, tell about the device behind an interface. `stand_in` replaces /sys.

namespace slotbench::net {

using SysfsStandIn = std::optional<host::Path>;

inline host::Path sysfs_root(const SysfsStandIn& stand_in) {
    return stand_in.value_or("/sys");
}

struct InterfaceDevice {
    std::optional<std::string> pci_address;
    bool is_ntb = false;
};

InterfaceDevice device_behind(const Interface& network_interface, const SysfsStandIn& stand_in);

results::NtbTransport read_ntb_transport(const SysfsStandIn& stand_in);

/// How ntb_transport has moved frames in one direction.
struct FrameMoves {
    std::uint64_t by_dma = 0;
    std::uint64_t by_cpu = 0;
};

struct QueueCounters {
    FrameMoves sent;
    FrameMoves received;
};

/// Reads a queue's `stats` file. Nothing unless all four counters are there; the file is empty while the link is down.
std::optional<QueueCounters> parse_queue_stats(std::string_view text);

/// The sum over the NTB's queues. Nothing where debugfs is unreadable, as it is to all but root.
std::optional<QueueCounters> read_queue_counters(const std::string& pci_address, const SysfsStandIn& stand_in);

/// DMA's share of the frames moved between two readings. Nothing if none moved, or if the counters were reset.
std::optional<double> dma_share_between(const FrameMoves& before, const FrameMoves& after);

/// The name without the MAC address that udev puts into some, as in enx0123456789ab.
std::string publishable_name(const std::string& interface_name);

/// Fills in the PCI path and the attachment, where the system lists that function.
void add_pci_path(results::NetInterface& record, const std::string& pci_address, const SysfsStandIn& sysfs);

results::NetInterface record_of(const Interface& network_interface, const InterfaceDevice& device,
                                const SysfsStandIn& sysfs);

}  // namespace slotbench::net
