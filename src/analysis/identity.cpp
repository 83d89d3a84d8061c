#include "slotbench/analysis/identity.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

namespace slotbench::analysis {
namespace {

using results::Attachment;
using results::Result;

std::string setting_text(const std::string& value) {
    return value.empty() ? "unknown" : value;
}

std::string setting_text(bool value) {
    return value ? "yes" : "no";
}

template <class Number>
std::string setting_text(Number value) {
    return fmt::to_string(value);
}

template <class T>
std::string setting_text(const std::vector<T>& values) {
    std::string text;
    for (const auto& value : values) {
        text += (text.empty() ? "" : ",") + setting_text(value);
    }
    return setting_text(text);
}

template <class T>
std::string setting_text(const std::optional<T>& value) {
    return value ? setting_text(*value) : "unknown";
}

/// "name value, ..." for a record that lists its fields.
template <class Record>
std::string record_text(const Record& record) {
    std::string text;
    Record::fields(record, [&](const char* key, const auto& member, const auto&... /*rest*/) {
        text += fmt::format("{}{} {}", text.empty() ? "" : ", ", key, setting_text(member));
    });
    return text;
}

/// A host-to-host result has no slot; what it went through stands in for one.
std::string interfaces_text(const Result& result) {
    std::set<std::string> described;
    for (const auto& benchmark : result.benchmarks) {
        if (const auto& used = benchmark.net_interface) {
            described.insert(fmt::format("{} on {} ({}, MTU {}{})", benchmark.path, setting_text(used->name),
                                         setting_text(used->driver), setting_text(used->mtu),
                                         used->ntb ? ", " + record_text(*used->ntb) : ""));
        }
    }
    return setting_text(fmt::to_string(fmt::join(described, "; ")));
}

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
                      far_node, -slot.link.best.gb_per_s().value_or(0));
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

std::string group_key(const Result& result) {
    return key_from({machine_key(result), gpu_model(result), std::string(name_of(result.source))});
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
                                   setting_text(result.slot->chipset_hops), setting_text(result.slot->switch_hops)});
    }
    return key_from(parts);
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

std::vector<Condition> conditions_of(const Result& result) {
    static const results::Device no_device;
    const auto& device = result.device ? *result.device : no_device;
    const auto& platform = result.platform;
    std::vector<Condition> conditions{
        {"driver_differs", "driver", setting_text(device.driver)},
        {"bios_differs", "BIOS", setting_text(platform.bios)},
        {"display_differs", "display use", setting_text(device.drives_display)},
        {"numa_differs", "GPU's NUMA node", setting_text(device.numa_node)},
        {"settings_differ", "IOMMU", setting_text(platform.iommu)},
        {"settings_differ", "ASPM policy", setting_text(platform.aspm_policy)},
        {"settings_differ", "power plan", setting_text(platform.power_plan)},
        {"interface_differs", "network interface", interfaces_text(result)},
    };
    results::Options::fields(result.options, [&](const char* key, const auto& member, const auto&... /*rest*/) {
        conditions.push_back({"options_differ", std::string("option ") + key, setting_text(member)});
    });
    return conditions;
}

std::string conditions_key(const Result& result) {
    std::vector<std::string> values;
    for (auto& condition : conditions_of(result)) {
        values.push_back(std::move(condition.value));
    }
    return key_from(values);
}

bool is_nearer_cpu(const Result& first, const Result& second) {
    return nearness_of(first) < nearness_of(second);
}

}  // namespace slotbench::analysis
