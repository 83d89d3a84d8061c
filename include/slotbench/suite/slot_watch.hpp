#pragma once

#include "slotbench/results/result.hpp"
#include "slotbench/suite/error_watch.hpp"
#include "slotbench/suite/machine.hpp"
#include "slotbench/topology/classify.hpp"

namespace slotbench::suite {

/// What the user says of the slot, with --slot and --attachment.
struct SlotClaims {
    std::optional<std::string> label;
    std::optional<results::Attachment> attachment;
};

/// Watches one GPU's path to the CPU through a run. Make it before the GPU is opened, while the link is idle.
class SlotWatch {
public:
    SlotWatch(const Machine& machine, results::Device device, SlotClaims claims = {});

    /// Call it while the GPU is busy. It reads the path's links and keeps the best state of each.
    void note_load();

    /// Sets the result's device, slot and IOMMU mode.
    void describe(results::Result& result) const;

    /// The slot's link at this moment.
    [[nodiscard]] results::LinkState link_now() const;

    /// The errors counted on the whole path since the watch began. Nothing where no hop has readable counters.
    [[nodiscard]] std::optional<std::uint64_t> errors_so_far() const { return slot().pcie_errors; }

    [[nodiscard]] std::unique_ptr<host::GpuMonitor> gpu_monitor() const {
        return device_.address ? bus_->monitor(*device_.address) : std::make_unique<host::GpuMonitor>();
    }

private:
    [[nodiscard]] results::Slot slot() const;
    void add_links_under_load(results::Slot& slot) const;

    std::shared_ptr<const host::PciBus> bus_;
    results::Device device_;
    SlotClaims claims_;
    std::optional<std::string> iommu_;
    results::PciTree tree_;  ///< once a load is noted, with each link of the path at its best
    topology::Placement idle_;
    std::optional<ErrorWatch> errors_;
    bool load_seen_ = false;
};

}  // namespace slotbench::suite
