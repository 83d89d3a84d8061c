#pragma once

#include <string>

#include "slotbench/results/pci.hpp"

namespace slotbench::topology {

/// One tree from the CPU to every GPU, NIC and NVMe drive. Long names are cut to fit the terminal's columns.
std::string tree_text(const results::PciTree& tree, std::size_t columns = 100);

}  // namespace slotbench::topology
