#pragma once

#include <span>
#include <string>
#include <vector>

#include "slotbench/topology/classify.hpp"

namespace slotbench::topology {

/// A link to the CPU's side that several devices hang on: the way into a chipset, a switch or a Thunderbolt dock.
struct Uplink {
    std::string address;  ///< the chip's upstream port; for a PCH, whose link PCI does not show, its first root port
    std::string name;     ///< of the chip, as in a route
    std::optional<Link> link;
    std::vector<std::string> devices;  ///< all that hang on it, in the tree's order, with one function for each card
    std::vector<std::string> gpus;     ///< those among them that were asked about
};

/// The links that one of these GPUs shares with any other device, a drive too. One nearer the CPU comes before those
/// behind it. A guest has none, since its real links are hidden.
std::vector<Uplink> shared_uplinks(const results::PciTree& tree, std::span<const std::string> gpus);

/// Where each card hangs. A card's further functions, such as a GPU's audio or a NIC's second port, are left out.
std::vector<Placement> place_cards(const results::PciTree& tree);

}  // namespace slotbench::topology
