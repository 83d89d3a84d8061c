#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "slotbench/results/fields.hpp"

namespace slotbench::results {

struct LinkState {
    std::optional<double> speed_gts;
    std::optional<std::uint32_t> width;

    /// What the link carries one way after line encoding, before packet headers.
    [[nodiscard]] std::optional<double> gb_per_s() const;
    /// 3 for 8 GT/s, and so on.
    [[nodiscard]] std::optional<std::uint32_t> generation() const;

    bool operator==(const LinkState&) const = default;
    static void fields(auto& self, auto&& field) {
        field("speed_gts", self.speed_gts, "Transfers a second on each lane, in billions");
        field("width", self.width, "Lanes");
    }
};

/// "16 GT/s x4", with "?" for a part that is unknown, or "unknown".
std::string format_link(const LinkState& link);

/// One PCI function, as any operating system lists it.
struct PciDevice {
    std::string address;
    std::string id;
    std::string pci_class;
    std::optional<std::string> parent;
    std::optional<std::string> name;
    LinkState link;
    LinkState max_link;

    bool operator==(const PciDevice&) const = default;
    static void fields(auto& self, auto&& field) {
        field("address", self.address, "domain:bus:device.function");
        field("id", self.id, "vendor:device, in hexadecimal");
        field("class", self.pci_class, "Class and subclass, in hexadecimal");
        field("parent", self.parent, "The address of the bridge above; null on a root bus");
        field("name", self.name, "What the device is called");
        field("link", self.link, "The link when the list was read");
        field("max_link", self.max_link, "The best link that this end supports");
    }
};

}  // namespace slotbench::results
