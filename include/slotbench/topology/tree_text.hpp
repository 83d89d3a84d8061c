#pragma once

#include <string>

#include "slotbench/results/pci.hpp"

namespace slotbench::topology {

/// The way from the CPU to each GPU, NIC and NVMe drive, for a terminal.
std::string tree_text(const results::PciTree& tree);

}  // namespace slotbench::topology
