#pragma once

#include "choose_memory.hpp"
#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu::vulkan {

/// What only this back end needs to know of a GPU, beside what all know.
struct PhysicalDevice : DeviceInfo {
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    MemoryTable memory;
    std::vector<VkQueueFamilyProperties> queue_families;
    double timestamp_period_ns = 0;
    std::uint64_t max_buffer_bytes = 0;  ///< the most that can be allocated and given to a shader whole
    bool imports_cuda_pages = false;
    bool is_portability_subset = false;
    bool has_nvidia_driver = false;  ///< NVIDIA's own. NVK has none of its habits
    bool has_coherent_memory = false;
};

PhysicalDevice query_device(VkPhysicalDevice handle);
std::unique_ptr<Device> open_vulkan_device(const DeviceInfo& info, const PhysicalDevice& physical,
                                           const DeviceOptions& options);

}  // namespace slotbench::gpu::vulkan
