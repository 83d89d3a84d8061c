#pragma once

#include "slotbench/gpu/device.hpp"
#include "slotbench/host/numa.hpp"
#include "slotbench/host/pci.hpp"

namespace slotbench::suite {

/// All that is known of the machine before a GPU is opened. It is read once.
struct Machine {
    std::shared_ptr<const host::PciBus> bus;
    results::PciTree tree;
    results::Platform platform;
    std::vector<host::NumaNode> nodes;
    bool simulated = false;
    std::vector<gpu::DeviceInfo> devices;
    std::optional<Error> why_no_devices;

    /// By its address, or else by an ID that only one PCI device has. Null if there is no match.
    [[nodiscard]] const results::PciDevice* on_pci(const results::Device& device) const;
};

/// Throws Error(bad_input) if the stand-in for /sys is no folder.
Machine read_machine(const std::optional<host::Path>& sysfs);

/// The discrete GPUs that PCI shows and no driver offers.
std::vector<results::PciDevice> unseen_gpus(const Machine& machine);

/// The likely cause for each of those. It leaves out a card that has its driver and is of a model that a driver does
/// offer, since that is how containers and job schedulers share out a server.
std::vector<results::Warning> unseen_gpu_warnings(const Machine& machine);

}  // namespace slotbench::suite
