#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>

#include "slotbench/gpu/buffer.hpp"

namespace slotbench::gpu {

struct Shader {
    std::span<const std::uint32_t> code;
    std::uint32_t variant = 0;  ///< the value of specialization constant 0
};

/// Compiles each shader once. All share one layout: up to four storage buffers, and push constants.
class Pipelines {
public:
    explicit Pipelines(const Device& device);

    VkPipeline pipeline_for(const Shader& shader);
    [[nodiscard]] const Device& device() const { return *device_; }
    [[nodiscard]] const VkDescriptorSetLayout& set_layout() const { return set_layout_.get(); }
    [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }

private:
    const Device* device_;
    Owned<VkDescriptorSetLayout> set_layout_;
    Owned<VkPipelineLayout> layout_;
    std::map<std::pair<const void*, std::uint32_t>, Owned<VkPipeline>> compiled_;
};

/// A shader with its buffers bound, in the order of its bindings. The buffers must outlive its use.
class Kernel {
public:
    Kernel(Pipelines& pipelines, const Shader& shader, std::initializer_list<const Buffer*> buffers);

    /// Records a dispatch. Past 32,768 workgroups it adds whole rows, so the shader must pass over the excess.
    template <class Arguments>
    void dispatch(VkCommandBuffer commands, const Arguments& arguments, std::uint64_t workgroups) const {
        static_assert(sizeof arguments <= 128, "Vulkan promises no more room for push constants");
        record(commands, std::as_bytes(std::span(&arguments, 1)), workgroups);
    }

private:
    void record(VkCommandBuffer commands, std::span<const std::byte> arguments, std::uint64_t workgroups) const;

    VkPipeline pipeline_;
    VkPipelineLayout layout_;
    Owned<VkDescriptorPool> pool_;
    VkDescriptorSet set_ = VK_NULL_HANDLE;
};

}  // namespace slotbench::gpu
