#include "slotbench/suite/slot_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slotbench::suite {
namespace {

results::PciDevice& listed_device(results::PciTree& tree, const std::string& address) {
    return *std::ranges::find(tree.devices, address, &results::PciDevice::address);
}

bool is_better_link(const results::LinkState& link, const results::LinkState& other) {
    return std::tuple(link.gb_per_s(), link.width, link.speed_gts) >
           std::tuple(other.gb_per_s(), other.width, other.speed_gts);
}

/// The user's word replaces the attachment, and with it any hop count that it contradicts.
void state_attachment(results::Slot& slot, results::Attachment stated) {
    using enum results::Attachment;
    if (slot.attachment != stated && slot.attachment != unknown) {
        slot.detected_attachment = slot.attachment;
        slot.notes.push_back(fmt::format("Without --attachment it would be {}.", results::name_of(slot.attachment)));
    }
    if (stated == cpu || stated == northbridge || stated == integrated) {
        slot.chipset_hops = slot.switch_hops = 0;
    } else if (stated == chipset && slot.chipset_hops == 0U) {
        slot.chipset_hops.reset();
    } else if (stated == pcie_switch && slot.switch_hops == 0U) {
        slot.switch_hops.reset();
    }
    slot.attachment = stated;
    slot.attachment_basis = results::Basis::user;
}

}  // namespace

SlotWatch::SlotWatch(const Machine& machine, results::Device device, SlotClaims claims)
    : bus_(machine.bus), device_(std::move(device)), claims_(std::move(claims)), tree_(machine.tree) {
    if (device_.type == results::DeviceType::software) {
        return;
    }
    const auto* gpu = machine.on_pci(device_);
    if (gpu == nullptr) {
        idle_.position = device_.address.value_or("");
        idle_.notes = {"The GPU could not be matched to a PCI device."};
        return;
    }
    device_.address = gpu->address;
    for (const auto& step : topology::path_to(tree_, gpu->address)) {
        bus_->read_links(listed_device(tree_, step.address));
    }
    idle_ = topology::classify(tree_, gpu->address);
    if (device_.type == results::DeviceType::discrete && idle_.attachment == results::Attachment::integrated) {
        idle_ = {.notes = {"The GPU is discrete, but no port above it is visible."},
                 .path = idle_.path,
                 .hops = {{"unknown"}, {"GPU"}},
                 .position = idle_.position};
    }
    errors_.emplace(bus_, idle_.path, idle_.attachment == results::Attachment::virtual_machine);
    const auto facts = bus_->facts(gpu->address);
    const auto take = [](auto& target, const auto& fact) { target = fact ? fact : target; };
    take(device_.bar_bytes, facts.bar_bytes);
    take(device_.drives_display, facts.drives_display);
    take(device_.numa_node, facts.numa_node);
    if (!device_.vram_held_by_others_bytes) {
        device_.vram_held_by_others_bytes = facts.vram_used_bytes;
    }
    iommu_ = facts.iommu;
}

void SlotWatch::note_load() {
    for (const auto& step : idle_.path) {
        auto& best_so_far = listed_device(tree_, step.address).link;
        if (const auto link = bus_->current_link(step.address); !load_seen_ || is_better_link(link, best_so_far)) {
            best_so_far = link;
        }
    }
    load_seen_ = !idle_.path.empty();
}

void SlotWatch::add_links_under_load(results::Slot& slot) const {
    const auto loaded = topology::classify(tree_, idle_.path.back().address);
    if (const auto* own = loaded.slot_link()) {
        slot.link.load = own->now;
        // A busy link can prove what an unreadable end allows.
        slot.link.best = is_better_link(own->best, slot.link.best) ? own->best : slot.link.best;
    }
    for (const auto& [name, link, address] : loaded.hops) {
        if (link && !link->tunnelled) {
            slot.links.push_back({name, link->address, link->now, link->best, link->device_max});
            if (link->now.gb_per_s() && !slot.link.narrowest.is_slower_than(link->now)) {
                slot.link.narrowest = link->now;
            }
        }
    }
}

results::Slot SlotWatch::slot() const {
    auto slot = topology::to_slot(idle_);
    if (load_seen_) {
        add_links_under_load(slot);
    }
    if (errors_) {
        errors_->describe(slot);
    }
    if (!slot.path.empty()) {
        slot.path.back().name = device_.name;
    }
    if (claims_.attachment) {
        state_attachment(slot, *claims_.attachment);
    }
    const bool software = device_.type == results::DeviceType::software && !claims_.attachment;
    slot.label =
        claims_.label.value_or(software ? "software" : topology::default_slot_label(slot.attachment, idle_.position));
    return slot;
}

void SlotWatch::describe(results::Result& result) const {
    result.device = device_;
    result.platform.iommu = iommu_;
    result.slot = slot();
}

results::LinkState SlotWatch::link_now() const {
    const auto* link = idle_.slot_link();
    return link != nullptr ? bus_->current_link(link->address) : results::LinkState{};
}

}  // namespace slotbench::suite
