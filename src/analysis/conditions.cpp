#include "slotbench/analysis/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::analysis {
namespace {

using results::Result;

std::string setting_text(const std::string& value) {
    return value.empty() ? "unknown" : value;
}

std::string setting_text(bool value) {
    return value ? "yes" : "no";
}

template <class Scalar>
std::string setting_text(Scalar value) {
    if constexpr (results::NamedEnum<Scalar>) {
        return std::string(results::name_of(value));
    } else {
        return fmt::to_string(value);
    }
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

std::string interface_text(const results::NetInterface& used) {
    std::vector<std::string> facts{setting_text(used.driver), "MTU " + setting_text(used.mtu)};
    for (const auto& function : used.pci_path) {
        facts.push_back(function.address);
    }
    if (!used.pci_path.empty()) {
        facts.push_back("x" + setting_text(used.pci_path.back().link.width));
    }
    if (!used.congestion_control.empty()) {
        facts.push_back(used.congestion_control);
    }
    if (used.ntb_perf_threads) {
        facts.push_back("threads " + setting_text(used.ntb_perf_threads));
    }
    if (used.ntb) {
        facts.push_back(record_text(*used.ntb));
    }
    if (used.server_ntb) {
        facts.push_back("server " + record_text(*used.server_ntb));
    }
    return fmt::format("{} ({})", setting_text(used.name), fmt::join(facts, ", "));
}

/// A host-to-host result has no slot; what it went through stands in for one.
std::string interfaces_text(const Result& result) {
    std::set<std::string> described;
    for (const auto& benchmark : result.benchmarks) {
        if (benchmark.net_interface) {
            described.insert(benchmark.path + " on " + interface_text(*benchmark.net_interface));
        }
    }
    return setting_text(fmt::to_string(fmt::join(described, "; ")));
}

}  // namespace

Conditions conditions_of(const Result& result) {
    static const results::Device no_device;
    const auto& device = result.device ? *result.device : no_device;
    const auto& platform = result.platform;
    Conditions conditions{
        {"api_differs", "API", std::string(name_of(device.api))},
        {"driver_differs", "driver", setting_text(device.driver)},
        {"bios_differs", "BIOS", setting_text(platform.bios)},
        {"display_differs", "display use", setting_text(device.drives_display)},
        {"bar_differs", "BAR size", device.bar_bytes ? format_size(*device.bar_bytes) : "unknown"},
        {"numa_differs", "GPU's NUMA node", setting_text(device.numa_node)},
        {"settings_differ", "IOMMU", setting_text(platform.iommu)},
        {"settings_differ", "ASPM policy", setting_text(platform.aspm_policy)},
        {"settings_differ", "power plan", setting_text(platform.power_plan)},
        {"interface_differs", "network interface", interfaces_text(result)},
    };
    std::ranges::move(measuring_options_of(result), std::back_inserter(conditions));
    return conditions;
}

Conditions circumstances_of(const Result& result) {
    // A desktop holds a GiB or two at all times.
    constexpr auto little = 4 * GiB;
    std::string held = "unknown";
    if (result.device && result.device->vram_held_by_others_bytes) {
        const auto bytes = *result.device->vram_held_by_others_bytes;
        held = bytes < little ? "under 4 GiB" : fmt::format("{} GiB", (bytes + GiB / 2) / GiB);
    }
    return {{"version_differs", "slotbench version", setting_text(result.tool.version)},
            {"system_differs", "operating system", setting_text(result.platform.os)},
            {"system_differs", "kernel", setting_text(result.platform.kernel)},
            {"vram_use_differs", "VRAM held by others", held}};
}

Conditions facts_of(const Result& result) {
    const bool loaded = result.slot && result.slot->link.load.gb_per_s();
    const auto ceiling = ceiling_of(result);
    Conditions facts{{"link_differs", "link",
                      !loaded ? "unknown" : format_link(ceiling.gb_per_s() ? ceiling : result.slot->link.load)},
                     {"gpu_differs", "GPU model", gpu_model(result)}};
    std::ranges::move(conditions_of(result), std::back_inserter(facts));
    std::ranges::move(circumstances_of(result), std::back_inserter(facts));
    return facts;
}

Conditions measuring_options_of(const Result& result) {
    const auto option = [](const char* key, const auto& value) {
        return Condition{"options_differ", std::string("option ") + key, setting_text(value)};
    };
    const auto& options = result.options;
    return {option("stride_bytes", options.stride_bytes),
            option("order", options.order),
            option("loads", options.loads),
            option("host_memory", options.host_memory),
            option("numa_node", options.numa_node),
            option("no_delay", options.no_delay)};
}

}  // namespace slotbench::analysis
