#include <fmt/format.h>

#include <algorithm>

#include "slotbench/topology/classify.hpp"
#include "slotbench/topology/known_ids.hpp"

namespace slotbench::topology {

std::vector<std::string> Placement::route() const {
    std::vector<std::string> names{"CPU"};
    for (const auto& hop : hops) {
        names.push_back(hop.name);
    }
    return names;
}

const Link* Placement::slot_link() const {
    if (hops.empty()) {
        return nullptr;
    }
    const auto& link = hops.back().link;
    return link ? &*link : nullptr;
}

const Link* Placement::narrowest_link() const {
    const Link* narrowest = nullptr;
    for (const auto& hop : hops) {
        const auto rate = hop.link && !hop.link->tunnelled ? hop.link->when_busy().gb_per_s() : std::nullopt;
        if (rate && (narrowest == nullptr || rate <= narrowest->when_busy().gb_per_s())) {
            narrowest = &*hop.link;
        }
    }
    return narrowest;
}

std::string Placement::slot_name() const {
    // Firmware names either the card or the port above it. A name further up is that of a switch's slot, and a
    // guest's names are made up.
    const auto card = std::ranges::find(path, hops.empty() ? "" : hops.back().address, &results::PciDevice::address);
    if (card == path.end() || card == path.begin() || attachment == results::Attachment::virtual_machine) {
        return {};
    }
    for (const auto& name : {card->slot_name, std::prev(card)->slot_name, path.back().slot_name}) {
        if (!name.empty()) {
            return name;
        }
    }
    return card->slot_number ? fmt::format("Slot {}", card->slot_number.value_or(0)) : "";
}

std::vector<results::PciDevice> path_to(const results::PciTree& tree, std::string_view address) {
    std::vector<results::PciDevice> path;
    const auto* device = tree.find(address);
    while (device != nullptr && std::ranges::count(path, device->address, &results::PciDevice::address) == 0) {
        path.push_back(*device);
        device = device->parent ? tree.find(*device->parent) : nullptr;
    }
    std::ranges::reverse(path);
    return path;
}

std::string default_slot_label(results::Attachment attachment, std::string_view position) {
    const auto name = results::name_of(attachment);
    return position.empty() ? std::string(name) : fmt::format("{}-{}", name, position);
}

results::Slot to_slot(const Placement& placement) {
    results::Slot slot{.label = default_slot_label(placement.attachment, placement.position),
                       .attachment = placement.attachment,
                       .attachment_basis = placement.basis,
                       .chipset_hops = placement.chipset_hops,
                       .switch_hops = placement.switch_hops,
                       .route = placement.path.empty() ? std::vector<std::string>{} : placement.route(),
                       .path = placement.path,
                       .notes = placement.notes,
                       .name = placement.slot_name()};
    for (auto& device : slot.path) {
        if (const auto known = look_up_id(device.id); !device.name && known.role != Role::unlisted) {
            device.name = known.name;
        }
    }
    if (const auto* link = placement.slot_link()) {
        slot.link = {.address = link->address, .idle = link->now, .best = link->best, .card_max = link->device_max};
    }
    for (const auto& hop : placement.hops) {
        const auto rate = hop.link && !hop.link->tunnelled ? hop.link->best.gb_per_s() : std::nullopt;
        if (rate && *rate <= slot.link.narrowest.gb_per_s().value_or(*rate)) {
            slot.link.narrowest = hop.link->best;
        }
    }
    return slot;
}

}  // namespace slotbench::topology
