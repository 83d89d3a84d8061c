// The GPUs that PCI shows and no driver offers, and why.
#include <fmt/format.h>

#include <algorithm>

#include "slotbench/suite/machine.hpp"
#include "slotbench/topology/device_kinds.hpp"

namespace slotbench::suite {
namespace {

std::string why_vulkan_lacks(const results::PciDevice& gpu, const std::optional<std::string>& driver) {
    const bool nvidia = topology::vendor_of(gpu) == "10de";
    if (!driver) {
        return fmt::format(
            "It has no driver: install {}. A container also needs to be given the GPU, with the graphics "
            "capability",
            nvidia ? "NVIDIA's" : "its kernel driver, firmware and Vulkan driver");
    }
    if (driver == "vfio-pci" || driver == "pci-stub" || driver == "pciback") {
        return fmt::format("Its driver is {}, which keeps it for a virtual machine: run slotbench there", *driver);
    }
    if (driver == "nvlddmkm") {
        return "Its driver offers no Vulkan: reinstall NVIDIA's, and see with nvidia-smi that the mode is WDDM, not "
               "TCC";
    }
    if (driver == "nvidia") {
        return "Its kernel driver is loaded, so NVIDIA's Vulkan driver is missing. A container needs the graphics "
               "capability (NVIDIA_DRIVER_CAPABILITIES=all); a headless install needs the driver's GL and Vulkan "
               "package";
    }
    return fmt::format(
        "Its driver is {}, so a Vulkan driver is missing (on Linux, mesa-vulkan-drivers) or may not open "
        "it (join the group `render`; give a container /dev/dri)",
        *driver);
}

}  // namespace

std::vector<results::PciDevice> unseen_gpus(const Machine& machine) {
    std::vector<results::PciDevice> unseen;
    std::ranges::copy_if(machine.tree.devices, std::back_inserter(unseen),
                         [&](const auto& gpu) { return topology::is_discrete_gpu(machine.tree, gpu); });
    for (const auto& device : machine.devices) {
        // A device with no address stands for one PCI device with its ID.
        const auto* placed = machine.on_pci(device);
        const auto match = std::ranges::find_if(unseen, [&](const auto& gpu) {
            return placed != nullptr ? gpu.address == placed->address : gpu.id == device.id;
        });
        if (match != unseen.end()) {
            unseen.erase(match);
        }
    }
    return unseen;
}

std::vector<results::Warning> unseen_gpu_warnings(const Machine& machine) {
    std::vector<results::Warning> warnings;
    for (const auto& gpu : unseen_gpus(machine)) {
        const auto driver = machine.bus->facts(gpu.address).driver;
        if (!driver || std::ranges::none_of(machine.devices, [&](const auto& device) { return device.id == gpu.id; })) {
            warnings.push_back(
                {"gpu_unseen", fmt::format("PCI shows a discrete GPU at {} [{}] that Vulkan does not. {}.", gpu.address,
                                           gpu.id, why_vulkan_lacks(gpu, driver))});
        }
    }
    return warnings;
}

}  // namespace slotbench::suite
