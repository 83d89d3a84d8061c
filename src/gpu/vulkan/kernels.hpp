#pragma once

#include <map>

#include "logical_device.hpp"

namespace slotbench::gpu::vulkan {

/// Compiles each kernel once, and binds each list of buffers once. All kernels share one layout: up to four storage
/// buffers, and push constants.
class Kernels {
public:
    explicit Kernels(const LogicalDevice& device);

    [[nodiscard]] const LogicalDevice& device() const { return *device_; }
    VkPipeline pipeline_for(const Kernel& kernel, std::uint32_t variant);
    void record(VkCommandBuffer commands, const Dispatch& dispatch, const std::vector<VkBuffer>& buffers);
    /// Call it as a buffer is destroyed, since a later one may get the same handle.
    void forget(VkBuffer buffer);

private:
    VkDescriptorSet set_for(const std::vector<VkBuffer>& buffers);

    const LogicalDevice* device_;
    Owned<VkDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout> layout_;
    std::map<std::pair<std::size_t, std::uint32_t>, Owned<VkPipeline>> compiled_;
    std::map<std::vector<VkBuffer>, std::pair<Owned<VkDescriptorPool>, VkDescriptorSet>> sets_;
};

}  // namespace slotbench::gpu::vulkan
