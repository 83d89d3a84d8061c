// Where the PCI tree shows a slot in which a card would be faster.
#include <algorithm>

#include "rules.hpp"

namespace slotbench::analysis {
namespace {

using results::LinkState;
using results::PciDevice;

LinkState link_joining(const LinkState& one, const LinkState& other) {
    return {std::min(one.speed_gts, other.speed_gts), std::min(one.width, other.width)};
}

/// What the port above the card allows. Unknown if there is none.
LinkState port_limit_of(const results::Slot& slot) {
    const auto card = std::ranges::find(slot.path, slot.link.address.value_or(""), &PciDevice::address);
    return card != slot.path.end() && card != slot.path.begin() ? std::prev(card)->max_link : LinkState{};
}

}  // namespace

void suggest_better_slot(const results::Result& result, const std::vector<PciDevice>& cpu_slots,
                         WarningList& warnings) {
    const auto now = healthy_ceiling_of(result).gb_per_s();
    if (!now || !result.slot) {
        return;
    }
    double best_so_far = 1.5 * *now;  // less is not worth opening the case for
    std::string advice;
    for (const auto& port : cpu_slots) {
        const auto there = link_joining(port.max_link, result.slot->link.card_max);
        // A port of four lanes is nearly always an M.2 socket.
        if (port.parent || port.max_link.width < 8U || there.gb_per_s() <= best_so_far ||
            std::ranges::count(result.slot->path, port.address, &PciDevice::address) > 0) {
            continue;
        }
        const auto gain =
            fmt::format("{}, {:.0f} times as fast", results::format_link(there), there.gb_per_s().value_or(0) / *now);
        const auto occupant = std::ranges::find(cpu_slots, port.address, &PciDevice::parent);
        if (occupant == cpu_slots.end()) {
            advice = fmt::format("The CPU's port {} is empty. If the board has a slot there, the card would get {}.",
                                 port.slot_name.empty() ? port.address : port.slot_name, gain);
        } else if (const auto needs = link_joining(occupant->max_link, port.max_link).gb_per_s();
                   needs && needs <= now &&
                   needs <= link_joining(occupant->max_link, port_limit_of(*result.slot)).gb_per_s()) {
            advice = fmt::format("Swap it with the {} at {}, which would lose no bandwidth. The card would get {}.",
                                 occupant->name.value_or("device"), occupant->address, gain);
        } else {
            continue;
        }
        best_so_far = there.gb_per_s().value_or(0);
    }
    if (!advice.empty()) {
        warnings.push_back({"better_slot", advice});
    }
}

}  // namespace slotbench::analysis
