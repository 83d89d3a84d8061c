#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/gpu/vulkan.hpp"
#include "slotbench/results/machine.hpp"

namespace slotbench::gpu {

struct MemoryHeap {
    std::uint64_t size_bytes = 0;
    bool device_local = false;
    std::optional<std::uint64_t> budget_bytes;  ///< what the driver says is left for this process
};

struct MemoryTable {
    std::vector<VkMemoryType> types;
    std::vector<MemoryHeap> heaps;
};

/// All that is known of a GPU without opening it.
struct DeviceInfo {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    std::size_t index = 0;
    std::string name;
    results::DeviceType type = results::DeviceType::unknown;
    std::string id;
    std::string driver;
    std::optional<std::string> address;
    std::optional<std::array<std::uint8_t, 8>> luid;
    MemoryTable memory;
    std::vector<VkQueueFamilyProperties> queue_families;
    double timestamp_period_ns = 0;
    std::uint64_t max_buffer_bytes = 0;  ///< the most that can be allocated and given to a shader whole
    bool has_shader_clock = false;
    bool imports_cuda_pages = false;
    bool is_portability_subset = false;
    std::string unusable_because;  ///< empty for a device that slotbench can use
};

DeviceInfo query_device(VkPhysicalDevice handle, std::size_t index);

bool is_nvidia(const DeviceInfo& info);

/// Whether there is a link between the device and host memory to measure.
bool crosses_pcie(const DeviceInfo& info);

/// The part of a result that Vulkan knows.
results::Device describe_device(const DeviceInfo& info);

}  // namespace slotbench::gpu
