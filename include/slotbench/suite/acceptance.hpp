#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/host/files.hpp"
#include "slotbench/results/result.hpp"
#include "slotbench/topology/links.hpp"

// Whether the machine is what its owner takes it for. `vulkan_devices` are all that Vulkan lists.

namespace slotbench::suite {

/// A warning, with the likely cause, for each discrete GPU that PCI shows and Vulkan does not. A working twin of
/// a GPU that Vulkan does list is let pass: that is how containers and job schedulers share out a server.
std::vector<results::Warning> unseen_gpu_warnings(const std::optional<host::Path>& sysfs,
                                                  const std::vector<results::Device>& vulkan_devices);

/// Throws Error(no_device) with the first of those.
void require_gpus_visible(const std::optional<host::Path>& sysfs, const std::vector<results::Device>& vulkan_devices);

/// Reads --expect-gpus. Throws Error(bad_input).
std::uint32_t parse_expected_gpus(std::string_view text);

/// Throws Error(limit_missed) unless Vulkan lists exactly this many discrete GPUs.
void check_expected_gpus(std::uint32_t expected, const std::optional<host::Path>& sysfs,
                         const std::vector<results::Device>& vulkan_devices);

/// Reads --expect-link: "5x16" or "gen5x16". Throws Error(bad_input).
results::ExpectedLink parse_expected_link(std::string_view text);

}  // namespace slotbench::suite
