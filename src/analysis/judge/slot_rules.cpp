// What a run's facts say of its slot.
#include <fmt/ranges.h>

#include "rules.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::analysis {
namespace {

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

void warn_of_bar(const results::Device& device, const results::Slot& slot, WarningList& warnings) {
    const bool cannot_resize = !slot.path.empty() && slot.path.back().can_resize_bar == false;
    if (cannot_resize || device.type != results::DeviceType::discrete || !device.bar_bytes) {
        return;
    }
    // A resized window covers all of VRAM, give or take what the driver keeps back.
    if (device.vram_bytes ? *device.bar_bytes < *device.vram_bytes / 4 * 3 : *device.bar_bytes <= 256 * MiB) {
        warn(warnings, "no_resizable_bar", "Resizable BAR is off: the CPU can map only {} of VRAM",
             format_size(*device.bar_bytes));
    }
}

/// The node of any pages that were not on the GPU's, or else the one that the run was bound to.
int numa_node_used(const results::Result& result, int gpu_node) {
    auto used = result.options.numa_node.value_or(gpu_node);
    for (const auto& benchmark : result.benchmarks) {
        const auto pages_at = benchmark.memory ? benchmark.memory->numa_node.value_or(gpu_node) : gpu_node;
        used = pages_at != gpu_node ? pages_at : used;
    }
    return used;
}

void warn_of_numa(const results::Result& result, int gpu_node, WarningList& warnings) {
    if (const auto used = numa_node_used(result, gpu_node); used != gpu_node) {
        warnings.push_back(
            {"far_numa_node",
             fmt::format("The run used NUMA node {}, but the GPU hangs on node {}. {}.", used, gpu_node,
                         result.options.numa_node == gpu_node
                             ? "The driver placed the memory there, or the GPU's node is full or outside the cpuset"
                             : fmt::format("Use --numa {}, in a cpuset that has that node", gpu_node))});
    }
}

}  // namespace

bool has_far_memory(const results::Result& result) {
    const auto gpu_node = result.device ? result.device->numa_node : std::nullopt;
    return gpu_node && numa_node_used(result, *gpu_node) != *gpu_node;
}

WarningList slot_warnings(const results::Result& result, const LikeCards& like) {
    WarningList warnings;
    if (result.device && !result.device->crosses_pcie) {
        warnings.push_back({"no_pcie_link",
                            "No PCIe link was measured: this device works in the host's own memory, "
                            "so these figures say nothing about any slot."});
    }
    if (!result.device || !result.slot || result.device->type == results::DeviceType::software) {
        return warnings;
    }
    judge_links(result, like, warnings);
    warn_of_unsteady_link(result, result.slot->link.load, warnings);
    if (result.slot->attachment == results::Attachment::chipset) {
        warnings.push_back({"chipset_lanes"});
    }
    warn_of_bar(*result.device, *result.slot, warnings);
    if (result.device->numa_node) {
        warn_of_numa(result, *result.device->numa_node, warnings);
    }
    if (const auto detected = result.slot->detected_attachment) {
        warn(warnings, "attachment_differs", "--attachment says {}, but the PCI tree shows {}",
             name_of(result.slot->attachment), name_of(*detected));
    }
    return warnings;
}

}  // namespace slotbench::analysis
