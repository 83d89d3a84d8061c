#pragma once

#include "slotbench/gpu/device.hpp"
#include "slotbench/host/numa.hpp"
#include "slotbench/host/pci.hpp"

namespace slotbench::suite {

enum class Access {
    offered,   ///< a driver offers it
    dead,      ///< it is on PCI and no driver offers it
    withheld,  ///< a container, a scheduler or a file's permissions keep it from this process
    unusable,  ///< it is kept for a virtual machine, or lacks what slotbench needs
};

/// A graphics card. Unless it is offered, `unusable_because` gives the likely cause.
struct Card : gpu::DeviceInfo {
    Access access = Access::offered;

    [[nodiscard]] bool is_made_by(std::string_view vendor) const { return id.value_or("").starts_with(vendor); }
    [[nodiscard]] bool has_uuid(std::string_view beginning) const;
};

/// All that is known of the machine before a GPU is opened. It is read once.
struct Machine {
    std::shared_ptr<const host::PciBus> bus;
    results::PciTree tree;
    results::Platform platform;
    std::vector<host::NumaNode> nodes;
    bool simulated = false;
    std::optional<gpu::Api> api;  ///< if the user chose one
    std::vector<gpu::DeviceInfo> devices;
    std::optional<Error> why_no_devices;
    std::string why_no_cuda;
    std::vector<Card> cards;  ///< NVIDIA's first, and then in order of address

    /// Under WSL, a sentence that says so and what to do. Otherwise empty.
    [[nodiscard]] std::string wsl_remark() const;

    /// By its address, or else by an ID that only one PCI device has. Null if there is no match.
    [[nodiscard]] const results::PciDevice* on_pci(const results::Device& device) const;
};

/// Throws Error(bad_input) if the stand-in for /sys is no folder.
Machine read_machine(const std::optional<host::Path>& sysfs, std::optional<gpu::Api> api = std::nullopt);

/// Sets the drivers' devices against the PCI tree: it fills in `cards`, and gives each device its card's number.
void number_cards(Machine& machine);

}  // namespace slotbench::suite
