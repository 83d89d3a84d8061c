// What a run's facts say of its slot.
#include "rules.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::analysis {
namespace {

template <class T>
bool is_known_below(const std::optional<T>& value, const std::optional<T>& limit) {
    return value && limit && *value < *limit;
}

void warn_of_link(const results::PathLink& link, WarningList& warnings) {
    const auto seen = fmt::format("The link to the {} at {} ran at {} under load", link.name, link.address,
                                  results::format_link(link.load));
    if (is_known_below(link.load.width, link.best.width)) {
        warn(warnings, "link_narrow", "{}, narrower than the x{} that both ends allow", seen,
             link.best.width.value_or(0));
    }
    if (is_known_below(link.load.speed_gts, link.best.speed_gts)) {
        warn(warnings, "link_slow", "{}, though both ends allow {}", seen, results::format_link(link.best));
    }
    if ((!link.best.width && is_known_below(link.load.width, link.device_max.width)) ||
        (!link.best.speed_gts && is_known_below(link.load.speed_gts, link.device_max.speed_gts))) {
        warn(warnings, "link_below_card", "{}. That end allows {}, and the slot's own limit cannot be read", seen,
             results::format_link(link.device_max));
    }
}

void warn_of_unsteady_link(const results::Result& result, const results::LinkState& reached, WarningList& warnings) {
    std::vector<std::string> held_back;
    auto slowest = reached;
    for (const auto& benchmark : result.benchmarks) {
        const auto link = benchmark.slowest_link.value_or(results::LinkState{});
        if (link.is_slower_than(reached)) {
            held_back.push_back(benchmark.name);
            slowest = link.is_slower_than(slowest) ? link : slowest;
        }
    }
    if (!held_back.empty()) {
        warn(warnings, "link_unsteady", "The link reached {}, but ran as low as {} in {}",
             results::format_link(reached), results::format_link(slowest), fmt::join(held_back, ", "));
    }
}

void warn_of_bar(const results::Device& device, WarningList& warnings) {
    if (device.type != results::DeviceType::discrete || !device.bar_bytes) {
        return;
    }
    // A resized window covers all of VRAM, give or take what the driver keeps back.
    if (device.vram_bytes ? *device.bar_bytes < *device.vram_bytes / 4 * 3 : *device.bar_bytes <= 256 * MiB) {
        warn(warnings, "no_resizable_bar", "Resizable BAR is off: the CPU can map only {} of VRAM",
             format_size(*device.bar_bytes));
    }
}

void warn_of_numa(const results::Result& result, int gpu_node, WarningList& warnings) {
    auto used = result.options.numa_node.value_or(gpu_node);
    for (const auto& benchmark : result.benchmarks) {
        const auto pages_at = benchmark.memory ? benchmark.memory->numa_node.value_or(gpu_node) : gpu_node;
        used = pages_at != gpu_node ? pages_at : used;
    }
    if (used != gpu_node) {
        warnings.push_back(
            {"far_numa_node",
             fmt::format("The run used NUMA node {}, but the GPU hangs on node {}. {}.", used, gpu_node,
                         result.options.numa_node == gpu_node
                             ? "The driver placed the memory there, or the GPU's node is full or outside the cpuset"
                             : fmt::format("Use --numa {}, in a cpuset that has that node", gpu_node))});
    }
}

}  // namespace

WarningList slot_warnings(const results::Result& result) {
    WarningList warnings;
    if (result.device && !result.device->crosses_pcie) {
        warnings.push_back({"no_pcie_link",
                            "No PCIe link was measured: this device works in the host's own memory, "
                            "so these figures say nothing about any slot."});
    }
    if (!result.device || !result.slot || result.device->type == results::DeviceType::software) {
        return warnings;
    }
    for (const auto& link : links_of(result)) {
        warn_of_link(link, warnings);
    }
    warn_of_unsteady_link(result, result.slot->link.load, warnings);
    if (result.slot->attachment == results::Attachment::chipset) {
        warnings.push_back({"chipset_lanes"});
    }
    warn_of_bar(*result.device, warnings);
    if (result.device->numa_node) {
        warn_of_numa(result, *result.device->numa_node, warnings);
    }
    for (const auto& hop : result.slot->errors) {
        if (hop.corrected + hop.uncorrected > 0) {
            warn(warnings, "pcie_errors", "{} counted {} corrected and {} uncorrected PCIe errors during the run",
                 hop.address, hop.corrected, hop.uncorrected);
        }
    }
    return warnings;
}

}  // namespace slotbench::analysis
