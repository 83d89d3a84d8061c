#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/host/pci.hpp"
#include "slotbench/results/result.hpp"
#include "slotbench/topology/classify.hpp"

namespace slotbench::suite {

/// What the user says of the slot, with --slot and --attachment.
struct SlotClaims {
    std::optional<std::string> label;
    std::optional<results::Attachment> attachment;
};

/// Reads --attachment. Throws Error(bad_input).
results::Attachment parse_attachment(std::string_view text);

/// The NUMA node that the GPU hangs on. Given the GPU's address, it reads nothing of other devices.
std::optional<int> gpu_numa_node(const std::optional<host::Path>& sysfs, const results::Device& device);

/// Watches one GPU's path to the CPU through a run. Make it before the GPU is opened, while the link is idle.
/// Every member is safe on any thread.
class SlotWatch {
public:
    /// `device` is what Vulkan says. With no address, it is matched by ID where only one PCI device has that ID.
    /// Throws Error(bad_input) if `sysfs` is no folder.
    SlotWatch(const std::optional<host::Path>& sysfs, results::Device device, SlotClaims claims = {});

    /// Call it while the GPU is busy. It reads the path's links and keeps the best state of each.
    void note_load();

    /// Sets the result's device, slot and IOMMU mode. What its device already says of memory held by others is kept.
    void describe(results::Result& result) const;

    [[nodiscard]] std::string label() const { return slot().label; }
    [[nodiscard]] std::optional<int> numa_node() const { return device_.numa_node; }

    /// The slot's link at this moment.
    [[nodiscard]] results::LinkState link_now() const;

    /// The errors counted on the whole path since the watch began. Nothing where no hop has readable counters.
    [[nodiscard]] std::optional<host::PcieErrors> errors_so_far() const;

private:
    [[nodiscard]] results::Slot slot() const;
    [[nodiscard]] std::optional<topology::Placement> placement_under_load() const;
    [[nodiscard]] std::optional<host::PcieErrors> errors_at(std::size_t path_index) const;

    std::unique_ptr<host::PciBus> bus_;
    results::Device device_;
    SlotClaims claims_;
    std::optional<std::string> iommu_;
    results::PciTree tree_;
    topology::Placement idle_;
    std::vector<std::optional<host::PcieErrors>> errors_before_;  ///< for each device of the path
    bool errors_uncounted_ = false;

    mutable std::mutex load_mutex_;
    std::vector<results::LinkState> load_links_;  ///< the same; empty until a load is noted
};

}  // namespace slotbench::suite
