#include "slotbench/topology/classify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "slotbench/base/text.hpp"
#include "slotbench/topology/device_kinds.hpp"
#include "slotbench/topology/known_ids.hpp"

namespace slotbench::topology {
namespace {

using results::Attachment;
using results::Basis;
using results::PciDevice;
using results::PciTree;
using Chain = std::span<const PciDevice>;

Role role_of(const PciDevice& device) {
    return look_up_id(device.id).role;
}

results::PciAddress address_of(const PciDevice& device) {
    return results::parse_pci_address(device.address).value_or(results::PciAddress{});
}

bool has_role(Chain devices, std::initializer_list<Role> roles) {
    return std::ranges::any_of(devices,
                               [&](const auto& device) { return std::ranges::count(roles, role_of(device)) > 0; });
}

bool has_real_root_port(Chain devices) {
    return has_role(devices, {Role::cpu_port, Role::fabric_port, Role::internal_bridge, Role::northbridge_port,
                              Role::chipset_port, Role::thunderbolt_port});
}

bool is_from_arm_chip_maker(const PciDevice& port) {
    // Ampere, Broadcom, HiSilicon, Qualcomm, Cavium, Marvell, Rockchip, NXP, Phytium, Arm and Apple. NVIDIA's older
    // ports are those of PC chipsets.
    const auto makers = split("1def 14e4 19e5 17cb 177d 11ab 1d87 1957 1db7 13b5 106b", ' ');
    return std::ranges::count(makers, vendor_of(port)) > 0 || (vendor_of(port) == "10de" && port.id >= "10de:2200");
}

/// For a root port that is not in the table: the device numbers that Intel and AMD keep to. Arm has no chipsets.
KnownIds guess_root_port(const PciDevice& port) {
    const auto address = address_of(port);
    const bool intel = vendor_of(port) == "8086";
    const bool amd = (vendor_of(port) == "1022" || vendor_of(port) == "1d94") && address.function > 0;
    if (intel && address.device == 7 && address.bus == 0) {
        return {Role::thunderbolt_port, "Thunderbolt"};
    }
    if (intel && address.device >= 0x1a && address.device <= 0x1d) {
        return {Role::chipset_port, "PCH"};
    }
    if (amd && address.device == 8) {
        return {Role::internal_bridge, "internal bridge"};
    }
    if ((intel && address.device <= 7) || (amd && address.device >= 1 && address.device <= 5) ||
        is_from_arm_chip_maker(port)) {
        return {Role::cpu_port, "CPU"};
    }
    return {};
}

/// The listed role of a device, or for an unlisted root port the one inferred.
Role likely_role_of(const PciDevice& device) {
    const auto listed = role_of(device);
    return listed == Role::unlisted && !device.parent && device.pci_class == "0604" ? guess_root_port(device).role
                                                                                    : listed;
}

/// How it is known that a hypervisor hides the slot, if one does.
std::optional<Basis> virtual_basis(const PciTree& tree, Chain path) {
    const bool virtual_bus =
        std::ranges::any_of(path, [](const auto& each) { return each.on_virtual_bus.value_or(false); });
    if (virtual_bus || has_role(path, {Role::virtual_port, Role::virtual_device})) {
        return Basis::detected;
    }
    if (has_real_root_port(path)) {
        return std::nullopt;
    }
    if (tree.virtual_firmware || has_role(tree.devices, {Role::virtual_port, Role::virtual_device})) {
        return Basis::detected;
    }
    // A real Q35 has neither X58 ports nor other makers' devices on its root bus.
    const bool out_of_place = role_of(path.front()) == Role::imitated_port || vendor_of(path.front()) != "8086";
    // Hyper-V's own host runs under the hypervisor too, and its ports may all be newer than the table.
    const auto is_inferred_port = [](const PciDevice& device) { return likely_role_of(device) != role_of(device); };
    if ((out_of_place && has_role(tree.devices, {Role::imitated_host})) ||
        (tree.under_hypervisor && !has_real_root_port(tree.devices) &&
         std::ranges::none_of(tree.devices, is_inferred_port))) {
        return Basis::inferred;
    }
    return std::nullopt;
}

/// AMD has two vendor IDs, and may use both on one card. Its chipsets are on none.
std::string_view card_maker_of(const PciDevice& device) {
    return vendor_of(device) == "1022" && !device.id.starts_with("1022:43") ? "1002" : vendor_of(device);
}

/// Whether the chain is two bridges and a GPU, all of one maker, with nothing but that card below them.
bool looks_like_one_card(const PciTree& tree, Chain chain) {
    if (chain.size() != 3 || kind_of(chain.back()) != Kind::gpu || card_maker_of(chain[0]) != card_maker_of(chain[2])) {
        return false;
    }
    return std::ranges::all_of(tree.devices, [&](const PciDevice& other) {
        const auto* parent = other.parent ? tree.find(*other.parent) : nullptr;
        const bool below =
            parent != nullptr && (parent->address == chain[0].address || parent->parent == chain[0].address);
        const bool another_gpu = kind_of(other) == Kind::gpu && other.parent != chain[2].parent;
        return !below || (card_maker_of(other) == card_maker_of(chain[2]) && !another_gpu);
    });
}

/// The end of the path that is the card: the device, after any bridges of its own that the table knows.
Chain card_of(Chain path) {
    const auto edge = std::ranges::find(path, Role::card_upstream, role_of);
    return edge == path.end() ? path.last(1) : Chain(edge, path.end());
}

std::string short_address(const PciDevice& device) {
    const auto address = address_of(device);
    if (address.domain != 0) {
        return device.address;
    }
    return fmt::format("{}{:02x}.{}", address.bus != 0 ? fmt::format("{:02x}:", address.bus) : "", address.device,
                       address.function);
}

/// Follows a path of real hardware from its root port down.
class PathWalk {
public:
    PathWalk(const PciTree& tree, Placement& placement) : tree_(tree), placement_(placement) {}

    void follow(Chain path) {
        enter_root_port(path.front());
        auto rest = path.subspan(1);
        while (rest.size() > 1 && !is_card(rest)) {
            rest = rest.subspan(cross_chip(rest));
        }
        add_hop(std::string(kind_name(kind_of(rest.back()))), rest.front());
        conclude(path.back());
    }

private:
    void infer(const std::string& note) {
        inferred_ = true;
        placement_.notes.push_back(note);
    }

    void enter_root_port(const PciDevice& port) {
        auto known = look_up_id(port.id);
        if (known.role == Role::unlisted) {
            known = guess_root_port(port);
            if (known.role != Role::unlisted) {
                infer(fmt::format("Root port {} is not a known one. Its maker and place suggest: {}.", port.id,
                                  known.name));
            }
        }
        root_ = has_real_root_port({&port, 1}) || inferred_ ? known.role : Role::unlisted;
        if (root_ == Role::unlisted) {
            placement_.notes.push_back(
                fmt::format("Root port {} is not a known one, so what it belongs to is unknown.", port.id));
            placement_.hops.push_back({"unknown port", std::nullopt, port.address});
        } else if (root_ == Role::fabric_port) {
            placement_.notes.push_back(
                fmt::format("The data goes by {}, and the PCIe link is only a placeholder.", known.name));
        } else if (root_ != Role::cpu_port && root_ != Role::internal_bridge) {
            // All the ports of a PCH or a northbridge share its one link to the CPU.
            const auto first = root_ != Role::thunderbolt_port ? std::ranges::find(tree_.devices, root_, likely_role_of)
                                                               : tree_.devices.end();
            placement_.hops.push_back(
                {std::string(known.name), std::nullopt, (first != tree_.devices.end() ? *first : port).address});
        }
        chipset_hops_ = root_ == Role::chipset_port ? 1 : 0;
        tunnelled_ = after_thunderbolt_ = root_ == Role::thunderbolt_port;
        placement_.position = short_address(port);
        port_ = &port;
    }

    bool is_card(Chain rest) {
        const auto role = role_of(rest.front());
        if (role == Role::unlisted && looks_like_one_card(tree_, rest)) {
            infer(fmt::format("Bridge {} is not a known one. It is inferred to be part of the card.", rest[0].id));
            return true;
        }
        return role == Role::card_upstream;
    }

    /// Crosses the chip that the chain begins with, and returns how many of its bridges that took. Ordinary users
    /// cannot read port types, but below a root port they alternate: upstream, downstream.
    std::size_t cross_chip(Chain rest) {
        const auto& upstream = rest.front();
        auto known = look_up_id(upstream.id);
        const bool has_downstream = rest.size() > 2 && role_of(rest[1]) != Role::card_upstream;
        if (known.role == Role::unlisted && has_downstream && !conventional_pci_ &&
            upstream.id.starts_with("1022:43")) {
            known = {Role::chipset_upstream, "AMD chipset"};
            infer(fmt::format("Bridge {} is not a known one. It is inferred to be a chipset.", upstream.id));
        }
        if (known.role == Role::chipset_upstream) {
            ++chipset_hops_;
        } else if (known.role == Role::thunderbolt_bridge) {
            tunnelled_ = true;
        } else if (known.role == Role::pci_bridge || !has_downstream || conventional_pci_) {
            add_hop("PCI bridge", upstream);
            conventional_pci_ = true;
            placement_.position += fmt::format("-{:02x}", address_of(rest[1]).device);
            return 1;
        } else {
            ++switch_hops_;
            known.name = known.role == Role::switch_port ? known.name : "switch";
        }
        add_hop(std::string(known.name), upstream);
        after_thunderbolt_ = known.role == Role::thunderbolt_bridge;
        if (!has_downstream) {
            port_ = nullptr;
            return 1;
        }
        port_ = &rest[1];
        placement_.position += fmt::format("-{:02x}.{}", address_of(*port_).device, address_of(*port_).function);
        return 2;
    }

    void add_hop(std::string name, const PciDevice& entry) {
        Hop hop{std::move(name), std::nullopt, entry.address};
        if (!conventional_pci_ && root_ != Role::internal_bridge && root_ != Role::fabric_port) {
            hop.link = link_between(port_, entry);
            hop.link->tunnelled =
                after_thunderbolt_ && (role_of(entry) == Role::thunderbolt_bridge ||
                                       (root_ == Role::thunderbolt_port && placement_.hops.size() == 1));
        }
        placement_.hops.push_back(std::move(hop));
    }

    [[nodiscard]] Attachment headline() const {
        if (root_ == Role::internal_bridge) {
            return Attachment::integrated;
        }
        if (tunnelled_) {
            return Attachment::thunderbolt;
        }
        if (chipset_hops_ > 0) {
            return Attachment::chipset;
        }
        if (switch_hops_ > 0) {
            return Attachment::pcie_switch;
        }
        if (root_ == Role::northbridge_port) {
            return Attachment::northbridge;
        }
        return root_ == Role::cpu_port || root_ == Role::fabric_port ? Attachment::cpu : Attachment::unknown;
    }

    void conclude(const PciDevice& device) {
        if (!tunnelled_ && switch_hops_ > 0 && device.removable == true) {
            tunnelled_ = true;
            infer("Firmware calls the device removable, so a tunnel is inferred; its bridges count as switches.");
        }
        placement_.attachment = headline();
        placement_.path.back().tunnel_gbit_per_s = tunnelled_ ? tree_.tunnel_gbit_per_s : std::nullopt;
        if (placement_.attachment != Attachment::unknown) {
            placement_.basis = inferred_ ? Basis::inferred : Basis::detected;
        }
        if (root_ != Role::unlisted || chipset_hops_ > 0) {
            placement_.chipset_hops = chipset_hops_;
        }
        placement_.switch_hops = switch_hops_;
        if (tree_.under_hypervisor || tree_.virtual_firmware) {
            placement_.notes.emplace_back("A hypervisor is running, but the ports on this path look real.");
        }
    }

    const PciTree& tree_;
    Placement& placement_;
    const PciDevice* port_ = nullptr;
    Role root_ = Role::unlisted;
    std::uint32_t chipset_hops_ = 0;
    std::uint32_t switch_hops_ = 0;
    bool tunnelled_ = false;
    bool after_thunderbolt_ = false;
    bool conventional_pci_ = false;
    bool inferred_ = false;
};

/// For a path whose upper part cannot be seen. Only the card's own end of its link is to be trusted.
void place_behind(Placement& placement, const char* veil, const char* note) {
    const auto card = card_of(placement.path);
    placement.hops = {
        {veil},
        {std::string(kind_name(kind_of(card.back()))), link_between(nullptr, card.front()), card.front().address}};
    placement.position = short_address(card.back());
    placement.notes.emplace_back(note);
}

}  // namespace

Placement classify(const PciTree& tree, std::string_view address) {
    Placement placement{.path = path_to(tree, address)};
    Chain path = placement.path;
    if (path.empty()) {
        return placement;
    }
    // A VMD controller moves real root ports into a domain of its own, and is no hop.
    const bool below_vmd = path.size() > 1 && address_of(path[0]).domain != address_of(path[1]).domain;
    const auto real_path = below_vmd || (path.size() > 1 && role_of(path[0]) == Role::vmd) ? path.subspan(1) : path;

    if (const auto basis = virtual_basis(tree, path)) {
        placement.attachment = Attachment::virtual_machine;
        placement.basis = *basis;
        place_behind(placement, "hypervisor", "This is a virtual machine, which hides the physical slot.");
    } else if (path.front().parent) {
        place_behind(placement, "unknown", "The bridges above this device could not be read.");
    } else if (real_path.size() == 1) {
        placement.attachment = Attachment::integrated;
        placement.basis = Basis::detected;
        placement.chipset_hops = placement.switch_hops = 0;
        placement.hops = {{std::string(kind_name(kind_of(path.back()))), std::nullopt, path.back().address}};
        placement.position = short_address(path.back());
    } else {
        PathWalk(tree, placement).follow(real_path);
    }
    return placement;
}

}  // namespace slotbench::topology
