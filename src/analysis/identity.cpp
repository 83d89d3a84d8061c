#include "slotbench/analysis/identity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace slotbench::analysis {
namespace {

using results::Attachment;
using results::Result;

int distance_of(Attachment attachment) {
    switch (attachment) {
        case Attachment::cpu:
        case Attachment::integrated:
            return 0;
        case Attachment::northbridge:
            return 1;
        case Attachment::pcie_switch:
            return 2;
        case Attachment::chipset:
            return 4;
        case Attachment::thunderbolt:
            return 5;
        default:
            return 3;
    }
}

auto nearness_of(const Result& result) {
    static const results::Slot no_slot;
    const auto& slot = result.slot ? *result.slot : no_slot;
    const auto gpu_node = result.device ? result.device->numa_node : std::nullopt;
    const bool far_node = gpu_node && result.options.numa_node && *gpu_node != *result.options.numa_node;
    return std::tuple(distance_of(slot.attachment), slot.chipset_hops.value_or(0), slot.switch_hops.value_or(0),
                      far_node, -slot.link.best.gb_per_s().value_or(0), -slot.link.load.gb_per_s().value_or(0));
}

std::string gpu_id(const Result& result) {
    return result.device ? result.device->id.value_or("") : "";
}

/// Below the root port, bus numbers change when any other card is added.
std::string ports_key(const results::Slot& slot) {
    constexpr std::size_t device_and_function = 4;
    std::vector<std::string> ports{slot.path.front().address};
    for (const auto& function : slot.path) {
        const auto& address = function.address;
        ports.push_back(address.substr(address.size() - std::min(address.size(), device_and_function)));
    }
    return key_from(ports);
}

bool hides_its_slot(const results::Slot& slot) {
    return slot.attachment == Attachment::virtual_machine || slot.path.size() < 2;
}

}  // namespace

std::string key_from(const std::vector<std::string>& parts) {
    std::string key;
    for (const auto& part : parts) {
        key += std::to_string(part.size()) + ':' + part;
    }
    return key;
}

std::string machine_key(const Result& result) {
    const auto& platform = result.platform;
    const auto machine = platform.machine.value_or("");
    // A live USB stick, or a name given with --machine, can follow its owner to another board.
    return key_from(
        {machine, machine.empty() ? platform.name : "", platform.board.value_or(""), platform.cpu.value_or("")});
}

std::string gpu_model(const Result& result) {
    return result.device ? result.device->name : "";
}

std::string gpu_key(const Result& result) {
    return key_from({gpu_model(result), gpu_id(result)});
}

std::string gpu_model_and_id(const Result& result) {
    return gpu_model(result) + (gpu_id(result).empty() ? "" : " [" + gpu_id(result) + "]");
}

bool gpu_models_differ(const Result& a, const Result& b) {
    return gpu_model(a) != gpu_model(b) || (!gpu_id(a).empty() && !gpu_id(b).empty() && gpu_id(a) != gpu_id(b));
}

std::string hardware_key(const Result& result) {
    const auto& platform = result.platform;
    return key_from({platform.name, platform.board.value_or(""), platform.cpu.value_or(""), gpu_key(result)});
}

std::string group_key(const Result& result) {
    return key_from({machine_key(result), gpu_key(result), std::string(name_of(result.source))});
}

std::string slot_key(const Result& result) {
    std::vector<std::string> parts{result.device ? result.device->address.value_or("") : ""};
    if (!result.slot) {
        return key_from(parts);
    }
    for (const auto& function : result.slot->path) {
        parts.push_back(function.address + " " + function.id);
    }
    if (result.slot->path.empty()) {
        parts.insert(parts.end(), {result.slot->label, std::string(name_of(result.slot->attachment)),
                                   std::to_string(result.slot->chipset_hops.value_or(0)),
                                   std::to_string(result.slot->switch_hops.value_or(0))});
    }
    return key_from(parts);
}

bool is_same_slot(const Result& a, const Result& b) {
    if (!a.slot || !b.slot || a.slot->path.empty() || b.slot->path.empty()) {
        return slot_key(a) == slot_key(b);
    }
    const auto& first = *a.slot;
    const auto& second = *b.slot;
    const bool both_stated =
        first.attachment_basis == results::Basis::user && second.attachment_basis == results::Basis::user;
    const bool told_apart = (both_stated && first.attachment != second.attachment) ||
                            ((hides_its_slot(first) || hides_its_slot(second)) && first.label != second.label);
    return !told_apart && ports_key(first) == ports_key(second);
}

std::string slot_name(const Result& result) {
    if (!result.slot) {
        return result.device ? "unknown slot" : "host to host";
    }
    if (!result.slot->label.empty()) {
        return result.slot->label;
    }
    return std::string(name_of(result.slot->attachment)) + " slot";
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
