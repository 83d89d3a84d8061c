#include "slotbench/suite/slot_watch.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::suite {
namespace {

const results::PciDevice* find_on_pci(const results::PciTree& tree, const results::Device& device) {
    if (const auto* found = device.address ? tree.find(*device.address) : nullptr) {
        return found;
    }
    const auto has_id = [&](const results::PciDevice& each) { return each.id == device.id; };
    return std::ranges::count_if(tree.devices, has_id) == 1 ? &*std::ranges::find_if(tree.devices, has_id) : nullptr;
}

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

results::Attachment parse_attachment(std::string_view text) {
    if (const auto attachment = results::from_name<results::Attachment>(to_lower(trim(text)))) {
        return *attachment;
    }
    std::vector<std::string_view> choices;
    for (const auto& choice : names(results::Attachment{})) {
        choices.push_back(choice.second);
    }
    throw Error(ExitCode::bad_input,
                fmt::format("there is no attachment '{}'. --attachment takes: {}.", text, fmt::join(choices, ", ")));
}

std::optional<int> gpu_numa_node(const std::optional<host::Path>& sysfs, const results::Device& device) {
    const auto bus = host::open_pci_bus(sysfs);
    return device.address && bus->has(*device.address) ? bus->facts(*device.address).numa_node
                                                       : SlotWatch(sysfs, device).numa_node();
}

SlotWatch::SlotWatch(const std::optional<host::Path>& sysfs, results::Device device, SlotClaims claims)
    : bus_(host::open_pci_bus(sysfs)), device_(std::move(device)), claims_(std::move(claims)) {
    if (device_.type == results::DeviceType::software) {
        return;
    }
    tree_ = bus_->list();
    const auto* gpu = find_on_pci(tree_, device_);
    if (gpu == nullptr) {
        idle_.position = device_.address.value_or("");
        idle_.notes = {"The GPU could not be matched to a PCI device."};
        return;
    }
    device_.address = gpu->address;
    for (const auto& step : topology::path_to(tree_, gpu->address)) {
        bus_->read_links(listed_device(tree_, step.address));
        errors_before_.push_back(bus_->errors(step.address));
    }
    idle_ = topology::classify(tree_, gpu->address);
    if (device_.type == results::DeviceType::discrete && idle_.attachment == results::Attachment::integrated) {
        idle_ = {.notes = {"The GPU is discrete, but no port above it is visible."},
                 .path = idle_.path,
                 .hops = {{"unknown"}, {"GPU"}},
                 .position = idle_.position};
    }
    errors_uncounted_ = idle_.path.size() > 1 && bus_->facts(idle_.path.front().address).errors_uncounted;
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
    for (std::size_t index = 0; index < idle_.path.size(); ++index) {
        const auto link = bus_->current_link(idle_.path[index].address);
        const std::scoped_lock lock(load_mutex_);
        load_links_.resize(idle_.path.size());
        if (is_better_link(link, load_links_[index])) {
            load_links_[index] = link;
        }
    }
}

std::optional<topology::Placement> SlotWatch::placement_under_load() const {
    const std::scoped_lock lock(load_mutex_);
    if (load_links_.empty()) {
        return std::nullopt;
    }
    auto tree = tree_;
    for (std::size_t index = 0; index < load_links_.size(); ++index) {
        listed_device(tree, idle_.path[index].address).link = load_links_[index];
    }
    return topology::classify(tree, idle_.path.back().address);
}

results::Slot SlotWatch::slot() const {
    auto slot = topology::to_slot(idle_);
    if (const auto loaded = placement_under_load()) {
        // A busy link can prove what an unreadable end allows.
        const auto busy = topology::to_slot(*loaded).link;
        slot.link.load = busy.idle;
        slot.link.best =
            std::max(slot.link.best, busy.best, [](const auto& a, const auto& b) { return is_better_link(b, a); });
        results::LinkState narrowest;
        for (const auto& hop : loaded->hops) {
            if (hop.link && !hop.link->tunnelled) {
                slot.links.push_back(
                    {hop.name, hop.link->address, hop.link->now, hop.link->best, hop.link->device_max});
                narrowest =
                    hop.link->now.gb_per_s() && !narrowest.is_slower_than(hop.link->now) ? hop.link->now : narrowest;
            }
        }
        slot.link.narrowest = narrowest.gb_per_s() ? narrowest : slot.link.narrowest;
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
    const auto held_by_others = result.device ? result.device->vram_held_by_others_bytes : std::nullopt;
    result.device = device_;
    if (held_by_others) {
        result.device->vram_held_by_others_bytes = held_by_others;
    }
    result.platform.iommu = iommu_;
    result.slot = slot();
    for (std::size_t index = 0; index < idle_.path.size(); ++index) {
        if (const auto errors = errors_at(index)) {
            result.slot->errors.push_back({idle_.path[index].address, errors->corrected, errors->uncorrected});
            result.slot->pcie_errors = result.slot->pcie_errors.value_or(0) + errors->total();
        }
    }
}

results::LinkState SlotWatch::link_now() const {
    const auto* link = idle_.slot_link();
    return link != nullptr ? bus_->current_link(link->address) : results::LinkState{};
}

std::optional<host::PcieErrors> SlotWatch::errors_at(std::size_t path_index) const {
    const auto& before = errors_before_[path_index];
    const auto now = before ? bus_->errors(idle_.path[path_index].address) : std::nullopt;
    // Counters that fell were reset, and then nothing is known.
    if (!before || !now || now->corrected < before->corrected || now->uncorrected < before->uncorrected) {
        return std::nullopt;
    }
    const host::PcieErrors risen{now->corrected - before->corrected, now->uncorrected - before->uncorrected};
    return errors_uncounted_ && risen.total() == 0 ? std::nullopt : std::optional(risen);
}

std::optional<host::PcieErrors> SlotWatch::errors_so_far() const {
    std::optional<host::PcieErrors> sum;
    for (std::size_t index = 0; index < idle_.path.size(); ++index) {
        if (const auto errors = errors_at(index)) {
            const auto so_far = sum.value_or(host::PcieErrors{});
            sum = {so_far.corrected + errors->corrected, so_far.uncorrected + errors->uncorrected};
        }
    }
    return sum;
}

}  // namespace slotbench::suite
