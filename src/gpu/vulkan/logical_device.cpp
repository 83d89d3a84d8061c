#include "logical_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace slotbench::gpu::vulkan {

LogicalDevice::LogicalDevice(PhysicalDevice info, std::size_t copy_queues)
    : info_(std::move(info)),
      compute_queue_{choose_compute_family(info_.queue_families).value_or(0), 0},
      copy_queues_(choose_copy_queues(info_.queue_families, copy_queues)) {
    std::map<std::uint32_t, std::uint32_t> count_by_family{{compute_queue_.family, 1}};
    for (const auto& queue : copy_queues_) {
        count_by_family[queue.family] = std::max(count_by_family[queue.family], queue.index + 1);
    }
    const std::vector<float> priorities(copy_queues_.size() + 1, 1.0F);
    std::vector<VkDeviceQueueCreateInfo> queues;
    for (const auto& [family, count] : count_by_family) {
        families_.push_back(family);
        queues.push_back({VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, family, count, priorities.data()});
    }

    std::vector<const char*> extensions;
    if (info_.has_shader_clock) {
        extensions.push_back(VK_KHR_SHADER_CLOCK_EXTENSION_NAME);
    }
    if (info_.imports_cuda_pages && !copy_queues_.empty()) {
        extensions.push_back(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    }
    if (info_.has_coherent_memory) {
        extensions.push_back(VK_AMD_DEVICE_COHERENT_MEMORY_EXTENSION_NAME);
    }
    if (info_.is_portability_subset) {
        extensions.push_back("VK_KHR_portability_subset");
    }
    VkPhysicalDeviceShaderClockFeaturesKHR clock{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR,
                                                 .shaderSubgroupClock = VK_TRUE};
    VkPhysicalDeviceCoherentMemoryFeaturesAMD coherent{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COHERENT_MEMORY_FEATURES_AMD, .deviceCoherentMemory = VK_TRUE};
    VkDeviceCreateInfo create{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                              .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                              .pQueueCreateInfos = queues.data(),
                              .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                              .ppEnabledExtensionNames = extensions.data()};
    chain_if(info_.has_shader_clock, create, clock);
    chain_if(info_.has_coherent_memory, create, coherent);
    if (const auto result = vkCreateDevice(info_.handle, &create, nullptr, &handle_); result != VK_SUCCESS) {
        if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
            throw Unavailable(info_.name +
                              " would not open, since its memory is full. Close other programs that use it.");
        }
        throw Error(ExitCode::no_device,
                    fmt::format("{} would not open ({}). Close other programs that use it, or choose another --device.",
                                info_.name, result_name(result)));
    }
}

LogicalDevice::~LogicalDevice() {
    given_up_ ? abandon(handle_) : vkDestroyDevice(handle_, nullptr);
}

}  // namespace slotbench::gpu::vulkan
