#include "slotbench/analysis/identity.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace slotbench::analysis {
namespace {

using results::Attachment;
using results::Result;

auto distance_of(Attachment attachment) {
    using enum Attachment;
    constexpr std::array nearest_first{cpu, northbridge, pcie_switch, unknown, chipset, thunderbolt};
    const auto ranked = attachment == integrated ? cpu : attachment == virtual_machine ? unknown : attachment;
    return std::ranges::find(nearest_first, ranked) - nearest_first.begin();
}

auto nearness_of(const Result& result) {
    static const results::Slot no_slot;
    const auto& slot = result.slot ? *result.slot : no_slot;
    const auto gpu_node = result.device ? result.device->numa_node : std::nullopt;
    const bool far_node = gpu_node && result.options.numa_node && *gpu_node != *result.options.numa_node;
    return std::tuple(distance_of(slot.attachment), slot.chipset_hops.value_or(0), slot.switch_hops.value_or(0),
                      far_node, -slot.link.best.gb_per_s().value_or(0), -slot.link.load.gb_per_s().value_or(0));
}

bool hides_its_slot(const results::Slot& slot) {
    return slot.attachment == Attachment::virtual_machine || slot.path.size() < 2;
}

}  // namespace

Machine machine_of(const Result& result) {
    const auto& platform = result.platform;
    const auto id = platform.machine.value_or("");
    return {id, id.empty() ? platform.name : "", platform.board.value_or(""), platform.cpu.value_or("")};
}

GpuModel gpu_of(const Result& result) {
    return result.device ? GpuModel{result.device->name, result.device->id.value_or("")} : GpuModel{};
}

Hardware hardware_of(const Result& result) {
    const auto& platform = result.platform;
    return {{"", platform.name, platform.board.value_or(""), platform.cpu.value_or("")}, gpu_of(result)};
}

Position position_of(const Result& result) {
    const auto address = result.device ? result.device->address.value_or("") : "";
    Position position{address.empty() ? slot_name(result) : address};
    // Or one card's result would pass for a newer one of the other, and hide its fault.
    if (const auto number = result.device ? result.device->gpu_index.value_or(0) : 0; address.empty() && number > 0) {
        position.address += " #" + std::to_string(number);
    }
    for (const auto& function : result.slot ? std::span(result.slot->path) : std::span<const results::PciDevice>()) {
        // Below the root port, bus numbers change when any other card is added.
        position.ports.push_back(function.address.substr(position.ports.empty() ? 0 : function.address.rfind(':') + 1));
    }
    return position;
}

Method method_of(const Result& result, const results::Benchmark& entry) {
    // Whether copies went as images is left out: each run takes whichever is faster, so the choice may flip.
    const std::string queue = !entry.queue ? "" : entry.queue->transfer_only ? "transfer queue" : "general queue";
    return {result.device ? result.device->api : results::Api::vulkan, entry.memory ? entry.memory->imported_from : "",
            queue, entry.clock == "host" ? "host" : "GPU"};
}

bool is_same_slot(const Result& a, const Result& b) {
    if (!a.slot || !b.slot) {
        return !a.slot && !b.slot && position_of(a) == position_of(b);
    }
    const auto& first = *a.slot;
    const auto& second = *b.slot;
    if (first.path.empty() || second.path.empty()) {
        return position_of(a) == position_of(b) && first.label == second.label &&
               first.attachment == second.attachment &&
               first.chipset_hops.value_or(0) == second.chipset_hops.value_or(0);
    }
    const bool both_stated =
        first.attachment_basis == results::Basis::user && second.attachment_basis == results::Basis::user;
    const bool told_apart = (both_stated && first.attachment != second.attachment) ||
                            ((hides_its_slot(first) || hides_its_slot(second)) && first.label != second.label);
    return !told_apart && position_of(a).ports == position_of(b).ports;
}

std::string gpu_model(const Result& result) {
    return gpu_of(result).name;
}

std::string gpu_model_and_id(const Result& result) {
    const auto [name, id] = gpu_of(result);
    return id.empty() ? name : name + " [" + id + "]";
}

std::string slot_name(const Result& result) {
    if (!result.slot) {
        return result.device ? "unknown slot" : "host to host";
    }
    return result.slot->label.empty() ? std::string(name_of(result.slot->attachment)) + " slot" : result.slot->label;
}

std::string platform_name(const Result& result) {
    const auto& platform = result.platform;
    for (const auto& name : {platform.name, platform.board.value_or(""), platform.machine.value_or("")}) {
        if (!name.empty()) {
            return name;
        }
    }
    return "unnamed platform";
}

bool crosses_pcie(const Result& result) {
    return result.device && result.device->crosses_pcie;
}

bool is_nearer_cpu(const Result& first, const Result& second) {
    return nearness_of(first) < nearness_of(second);
}

}  // namespace slotbench::analysis
