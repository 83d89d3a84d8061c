#pragma once

#include <span>
#include <string_view>

namespace slotbench::topology {

/// What a PCI ID says about a path that crosses it.
enum class Role {
    unlisted,
    cpu_port,            ///< a root port on the processor's own lanes
    fabric_port,         ///< a processor's root port whose link is a placeholder: the data takes another way
    internal_bridge,     ///< leads to devices inside the processor
    northbridge_port,    ///< a root port on a separate northbridge
    chipset_port,        ///< a root port on a PCH or southbridge, whose uplink PCI does not show
    chipset_upstream,    ///< the way into a chipset chip that is built as a switch
    chipset_downstream,  ///< a way out of one
    card_upstream,       ///< the edge connector of a GPU with bridges of its own
    card_downstream,
    switch_port,
    thunderbolt_port,  ///< a root port that is a Thunderbolt or USB4 tunnel
    thunderbolt_bridge,
    pci_bridge,  ///< to conventional PCI
    vmd,
    virtual_port,    ///< an emulated bridge
    imitated_port,   ///< a real chip's port that QEMU also emulates
    imitated_host,   ///< the same, of a host bridge
    virtual_device,  ///< found only in virtual machines
    basic_display,   ///< a server's console
};

struct KnownIds {
    Role role = Role::unlisted;
    std::string_view name;
    std::string_view vendor;
    std::string_view devices;  ///< four lower-case hexadecimal digits each, or ranges, with single spaces between
};

/// The table, in the order searched.
std::span<const KnownIds> known_ids();

/// The first row that has "vendor:device", or one whose role is `unlisted`.
KnownIds look_up_id(std::string_view id);

}  // namespace slotbench::topology
