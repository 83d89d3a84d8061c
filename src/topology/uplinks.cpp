#include "slotbench/topology/uplinks.hpp"

#include <algorithm>
#include <map>

#include "slotbench/topology/device_kinds.hpp"

namespace slotbench::topology {

std::vector<Placement> place_cards(const results::PciTree& tree) {
    std::vector<Placement> cards;
    std::map<std::string, std::size_t> card_below;  // by the port above it
    for (const auto& device : tree.devices) {
        const auto kind = kind_of(device);
        if (kind == Kind::bridge) {
            continue;
        }
        auto placement = classify(tree, device.address);
        // A PCIe link has one card at its end. Without a link, only the functions of one device belong together.
        const auto* entry = tree.find(placement.hops.back().address);
        const bool has_link =
            placement.slot_link() != nullptr && entry != nullptr && tree.find(entry->parent.value_or("")) != nullptr;
        const auto place = has_link ? entry->parent.value_or("") : device.address.substr(0, device.address.rfind('.'));
        const auto [known, is_new] = card_below.emplace(place, cards.size());
        const auto kind_so_far = is_new ? kind : kind_of(cards[known->second].path.back());
        if (is_new || (kind == Kind::gpu && kind_so_far == Kind::gpu)) {
            cards.push_back(std::move(placement));
        } else if (kind < kind_so_far) {  // the kinds are in order of interest
            cards[known->second] = std::move(placement);
        }
    }
    return cards;
}

std::vector<Uplink> shared_uplinks(const results::PciTree& tree, std::span<const std::string> gpus) {
    std::vector<Uplink> uplinks;
    for (const auto& card : place_cards(tree)) {
        const auto& address = card.path.back().address;
        for (const auto& hop : std::span(card.hops).first(card.hops.size() - 1)) {
            auto uplink = std::ranges::find(uplinks, hop.address, &Uplink::address);
            if (uplink == uplinks.end()) {
                uplink = uplinks.insert(uplink, {hop.address, hop.name, hop.link});
            }
            uplink->devices.push_back(address);
            if (std::ranges::count(gpus, address) > 0) {
                uplink->gpus.push_back(address);
            }
        }
    }
    std::erase_if(uplinks, [](const Uplink& uplink) {
        return uplink.address.empty() || uplink.gpus.empty() || uplink.devices.size() < 2;
    });
    return uplinks;
}

}  // namespace slotbench::topology
