#pragma once

#include <string>

#include "slotbench/net/interface_device.hpp"
#include "slotbench/results/net.hpp"

namespace slotbench::net {

/// The name without the MAC address that udev puts into some, as in enx0123456789ab.
std::string publishable_name(const std::string& interface_name);

/// Fills in the PCI path and the attachment, where the system lists that function.
void add_pci_path(results::NetInterface& record, const std::string& pci_address, const SysfsStandIn& sysfs);

results::NetInterface record_of(const Interface& network_interface, const InterfaceDevice& device,
                                const SysfsStandIn& sysfs);

}  // namespace slotbench::net
