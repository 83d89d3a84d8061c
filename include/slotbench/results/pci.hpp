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

/// 8 for 3, and so on.
std::optional<double> speed_of_generation(std::uint32_t generation);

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
    std::optional<bool> asleep;
    std::string slot_name;
    std::optional<std::uint32_t> slot_number;
    std::string aspm;
    std::optional<std::uint32_t> max_payload_bytes;
    std::optional<std::uint32_t> payload_limit_bytes;
    std::optional<std::uint32_t> max_read_request_bytes;
    std::optional<double> target_speed_gts;
    std::optional<std::uint32_t> retimers;
    std::optional<bool> acs_redirects;
    std::optional<bool> can_resize_bar;
    std::optional<double> tunnel_gbit_per_s;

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
        field("asleep", self.asleep, "It was powered down, so its links were left unread", Presence::if_set);
        field("slot_name", self.slot_name, "The name that firmware gives its slot", Presence::if_set);
        field("slot_number", self.slot_number, "The number that firmware gives its slot", Presence::if_set);
        field("aspm", self.aspm, "The sleep states allowed on the link above it, such as L1, or off", Presence::if_set);
        field("max_payload_bytes", self.max_payload_bytes, "The most data in a packet, as set", Presence::if_set);
        field("payload_limit_bytes", self.payload_limit_bytes, "The most data in a packet that it supports",
              Presence::if_set);
        field("max_read_request_bytes", self.max_read_request_bytes, "The most that it asks for in one read",
              Presence::if_set);
        field("target_speed_gts", self.target_speed_gts, "The speed that a port was set to aim for while idle",
              Presence::if_set);
        field("retimers", self.retimers, "Signal repeaters on the link below a port", Presence::if_set);
        field("acs_redirects", self.acs_redirects, "Whether a port sends traffic between devices by way of the CPU",
              Presence::if_set);
        field("can_resize_bar", self.can_resize_bar, "It supports Resizable BAR", Presence::if_set);
        field("tunnel_gbit_per_s", self.tunnel_gbit_per_s, "The rate of the Thunderbolt or USB4 cable that leads to it",
              Presence::if_set);
    }
};

/// A machine's PCI functions, with the signs that the machine is not a real one.
struct PciTree {
    std::vector<PciDevice> devices;
    bool under_hypervisor = false;  ///< also true of bare metal that runs Hyper-V or Xen
    bool virtual_firmware = false;
    std::optional<double> tunnel_gbit_per_s;  ///< of its Thunderbolt and USB4 cables, where all have one rate

    /// Null where there is none.
    [[nodiscard]] const PciDevice* find(std::string_view address) const;
};

}  // namespace slotbench::results
