#pragma once

#include <string_view>

#include "slotbench/results/pci.hpp"

namespace slotbench::topology {

enum class Kind { gpu, nic, nvme, bridge, other };

/// By PCI class. The display of a server's management chip (BMC) is `other`.
Kind kind_of(const results::PciDevice& device);

/// "GPU", "NIC", "NVMe", "bridge" or "device".
std::string_view kind_name(Kind kind);

std::string_view vendor_of(const results::PciDevice& device);

/// A GPU on a card of its own: not one inside the processor, a server's console or an emulated display.
bool is_discrete_gpu(const results::PciTree& tree, const results::PciDevice& device);

}  // namespace slotbench::topology
