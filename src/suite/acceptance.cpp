#include "slotbench/suite/acceptance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/pci.hpp"
#include "slotbench/topology/device_kinds.hpp"

namespace slotbench::suite {
namespace {

/// A Vulkan device without an address stands for one PCI device with its ID.
std::vector<results::PciDevice> gpus_unseen_by_vulkan(const results::PciTree& tree,
                                                      std::vector<results::Device> vulkan_devices) {
    std::vector<results::PciDevice> unseen;
    for (const auto& gpu : tree.devices) {
        if (!topology::is_discrete_gpu(tree, gpu)) {
            continue;
        }
        const auto match = std::ranges::find_if(vulkan_devices, [&](const results::Device& device) {
            const bool placed = device.address && tree.find(*device.address) != nullptr;
            return placed ? device.address == gpu.address : device.id == gpu.id;
        });
        if (match == vulkan_devices.end()) {
            unseen.push_back(gpu);
        } else {
            vulkan_devices.erase(match);
        }
    }
    return unseen;
}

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

std::vector<results::Warning> unseen_gpu_warnings(const std::optional<host::Path>& sysfs,
                                                  const std::vector<results::Device>& vulkan_devices) {
    std::vector<results::Warning> warnings;
    const auto bus = host::open_pci_bus(sysfs);
    for (const auto& gpu : gpus_unseen_by_vulkan(bus->list(), vulkan_devices)) {
        const auto driver = bus->facts(gpu.address).driver;
        if (!driver || std::ranges::none_of(vulkan_devices, [&](const auto& device) { return device.id == gpu.id; })) {
            warnings.push_back(
                {"gpu_unseen", fmt::format("PCI shows a discrete GPU at {} [{}] that Vulkan does not. {}.", gpu.address,
                                           gpu.id, why_vulkan_lacks(gpu, driver))});
        }
    }
    return warnings;
}

void require_gpus_visible(const std::optional<host::Path>& sysfs, const std::vector<results::Device>& vulkan_devices) {
    if (const auto unseen = unseen_gpu_warnings(sysfs, vulkan_devices); !unseen.empty()) {
        throw Error(ExitCode::no_device,
                    unseen.front().message + " To measure another device anyway, name it with --device.");
    }
}

std::uint32_t parse_expected_gpus(std::string_view text) {
    if (const auto count = parse_integer<std::uint32_t>(trim(text))) {
        return *count;
    }
    throw Error(ExitCode::bad_input, fmt::format("--expect-gpus takes a count, such as 8, not '{}'.", text));
}

void check_expected_gpus(std::uint32_t expected, const std::optional<host::Path>& sysfs,
                         const std::vector<results::Device>& vulkan_devices) {
    const auto found = std::ranges::count(vulkan_devices, results::DeviceType::discrete, &results::Device::type);
    if (found == expected) {
        return;
    }
    std::vector<std::string> unseen;
    for (const auto& gpu : gpus_unseen_by_vulkan(host::open_pci_bus(sysfs)->list(), vulkan_devices)) {
        unseen.push_back(gpu.address);
    }
    throw Error(ExitCode::limit_missed, fmt::format("--expect-gpus {} is not met: Vulkan lists {} discrete GPU{}. {}",
                                                    expected, found, found == 1 ? "" : "s",
                                                    unseen.empty() ? "PCI shows no others; see `slotbench topology`."
                                                                   : fmt::format("PCI also shows {}: check the driver.",
                                                                                 fmt::join(unseen, ", "))));
}

results::ExpectedLink parse_expected_link(std::string_view text) {
    const auto lower = to_lower(trim(text));
    const auto parts = split(std::string_view(lower).substr(lower.starts_with("gen") ? 3 : 0), 'x');
    const auto first = trim(parts.front());
    const results::ExpectedLink link{
        parse_integer<std::uint32_t>(first.substr(0, first.size() - (first.ends_with(".0") ? 2 : 0))).value_or(0),
        parse_integer<std::uint32_t>(parts.back()).value_or(0)};
    constexpr std::array<std::uint32_t, 7> widths{1, 2, 4, 8, 12, 16, 32};
    if (parts.size() != 2 || link.generation < 1 || link.generation > 7 ||
        std::ranges::count(widths, link.width) == 0) {
        throw Error(
            ExitCode::bad_input,
            fmt::format("--expect-link takes a PCIe generation (1 to 7) and a width (1, 2, 4, 8 or 16), such as "
                        "5x16, not '{}'.",
                        text));
    }
    return link;
}

}  // namespace slotbench::suite
