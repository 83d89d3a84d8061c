#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/results/machine.hpp"
#include "slotbench/topology/links.hpp"

namespace slotbench::topology {

/// A chip on the way from the CPU, or the device at its end.
struct Hop {
    std::string name;
    std::optional<Link> link;  ///< the way in; nothing where PCI does not show it, as with DMI
    /// The same in every path through this chip: its upstream port, or a PCH's first root port. Empty if it is hidden.
    std::string address;
};

/// Where one device hangs.
struct Placement {
    results::Attachment attachment = results::Attachment::unknown;
    results::Basis basis = results::Basis::unknown;
    std::optional<std::uint32_t> chipset_hops;
    std::optional<std::uint32_t> switch_hops;
    std::vector<std::string> notes;
    std::vector<results::PciDevice> path;  ///< from the root port down to the device
    std::vector<Hop> hops;                 ///< after the CPU; the last is the device
    std::string position;                  ///< the ports taken, which bus renumbering does not change: "02.1-08.0"

    /// "CPU", then the name of each hop.
    [[nodiscard]] std::vector<std::string> route() const;
    /// What firmware calls the slot. Empty where it does not say.
    [[nodiscard]] std::string slot_name() const;
    /// The link at the card's edge connector. Null for a device that has none.
    [[nodiscard]] const Link* slot_link() const;
    /// The link that carries least when busy; of equals, the one nearest the device. Null if none is known.
    [[nodiscard]] const Link* narrowest_link() const;
};

/// Works for any list, however broken. An address that is not in it gives an unknown placement with no path.
Placement classify(const results::PciTree& tree, std::string_view address);

/// The device and the bridges above it, topmost first. It stops short at a missing parent or a loop.
std::vector<results::PciDevice> path_to(const results::PciTree& tree, std::string_view address);

/// "chipset-02.1-08.0": it differs between any two slots of a board.
std::string default_slot_label(results::Attachment attachment, std::string_view position);

/// The placement as a result file records it, with the present link state as the idle one.
results::Slot to_slot(const Placement& placement);

}  // namespace slotbench::topology
