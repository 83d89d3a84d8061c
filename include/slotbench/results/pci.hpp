#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/results/fields.hpp"

namespace slotbench::results {

struct LinkState {
    std::optional<double> speed_gts;
    std::optional<std::uint32_t> width;

    /// What the link carries one way after line encoding, before packet headers.
    [[nodiscard]] std::optional<double> gb_per_s() const;
    /// 3 for 8 GT/s, and so on.
    [[nodiscard]] std::optional<std::uint32_t> generation() const;

    /// False unless both are known.
    [[nodiscard]] bool is_slower_than(const LinkState& other) const {
        return gb_per_s() && gb_per_s() < other.gb_per_s();
    }

    bool operator==(const LinkState&) const = default;
    static void fields(auto& self, auto&& field) {
        field("speed_gts", self.speed_gts, "Transfers a second on each lane, in billions");
        field("width", self.width, "Lanes");
    }
};

/// "Gen4 x4", with "?" for a part that is unknown, or "unknown".
std::string format_link(const LinkState& link);

struct PciAddress {
    std::uint32_t domain = 0;  ///< above 0xffff behind an Intel VMD controller
    std::uint32_t bus = 0;
    std::uint32_t device = 0;
    std::uint32_t function = 0;

    auto operator<=>(const PciAddress&) const = default;
};

/// Reads "0000:0e:00.0", or "0e:00.0" for domain 0.
std::optional<PciAddress> parse_pci_address(std::string_view text);
std::string format_pci_address(const PciAddress& address);

/// One PCI function, as any operating system lists it.
struct PciDevice {
    std::string address;
    std::string id;
    std::string pci_class;
    std::optional<std::string> parent;
    std::optional<std::string> name;
    LinkState link;
    LinkState max_link;
    std::optional<bool> removable;
    std::optional<bool> on_virtual_bus;

    bool operator==(const PciDevice&) const = default;
    static void fields(auto& self, auto&& field) {
        field("address", self.address, "domain:bus:device.function");
        field("id", self.id, "vendor:device, in hexadecimal");
        field("class", self.pci_class, "Class and subclass, in hexadecimal");
        field("parent", self.parent, "The address of the bridge above; null on a root bus");
        field("name", self.name, "What the device is called");
        field("link", self.link, "The link when the list was read");
        field("max_link", self.max_link, "The best link that this end supports");
        field("removable", self.removable, "Firmware says that it is behind an external port", Presence::if_set);
        field("on_virtual_bus", self.on_virtual_bus, "A hypervisor's own bus presents it", Presence::if_set);
    }
};

/// A machine's PCI functions, with the signs that the machine is not a real one.
struct PciTree {
    std::vector<PciDevice> devices;
    bool under_hypervisor = false;  ///< also true of bare metal that runs Hyper-V or Xen
    bool virtual_firmware = false;

    /// Null where there is none.
    [[nodiscard]] const PciDevice* find(std::string_view address) const;
};

}  // namespace slotbench::results
