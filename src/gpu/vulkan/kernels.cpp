#include "kernels.hpp"

#include <algorithm>
#include <span>

#include "shaders.spv.h"
#include "slotbench/base/sizes.hpp"

namespace slotbench::gpu::vulkan {
namespace {

constexpr std::uint32_t binding_count = 4;

/// In the order of gpu::Kernel.
constexpr std::array<std::span<const std::uint32_t>, std::variant_size_v<Kernel>> shader_code{
    chase_spv, copy_spv, doorbell_spv, loaded_spv, pattern_spv, read_spv, tail_spv, write_chain_spv};

}  // namespace

Kernels::Kernels(const LogicalDevice& device) : device_(&device) {
    std::array<VkDescriptorSetLayoutBinding, binding_count> bindings{};
    for (std::uint32_t binding = 0; binding < binding_count; ++binding) {
        bindings.at(binding) = {binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr};
    }
    set_layout_ = create<VkDescriptorSetLayout>(
        device, "vkCreateDescriptorSetLayout", vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
        VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, binding_count,
                                        bindings.data()});
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, 128};
    layout_ =
        create<VkPipelineLayout>(device, "vkCreatePipelineLayout", vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                 VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0,
                                                            1, &set_layout_.get(), 1, &constants});
}

VkPipeline Kernels::pipeline_for(const Kernel& kernel, std::uint32_t variant) {
    auto& compiled = compiled_[{kernel.index(), variant}];
    if (compiled.get() == VK_NULL_HANDLE) {
        const auto words = shader_code.at(kernel.index());
        const auto code =
            create<VkShaderModule>(*device_, "vkCreateShaderModule", vkCreateShaderModule, vkDestroyShaderModule,
                                   VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                                            words.size_bytes(), words.data()});
        const VkSpecializationMapEntry entry{0, 0, sizeof variant};
        const VkSpecializationInfo constants{1, &entry, sizeof variant, &variant};
        const VkComputePipelineCreateInfo info{
            .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
            .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, VK_SHADER_STAGE_COMPUTE_BIT,
                      code.get(), "main", &constants},
            .layout = layout_.get()};
        VkPipeline pipeline = VK_NULL_HANDLE;
        check(vkCreateComputePipelines(device_->handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              "vkCreateComputePipelines");
        compiled = {*device_, pipeline, vkDestroyPipeline};
    }
    return compiled.get();
}

VkDescriptorSet Kernels::set_for(const std::vector<VkBuffer>& buffers) {
    if (const auto found = sets_.find(buffers); found != sets_.end()) {
        return found->second.second;
    }
    const auto& device = *device_;
    const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, binding_count};
    auto pool = create<VkDescriptorPool>(
        device, "vkCreateDescriptorPool", vkCreateDescriptorPool, vkDestroyDescriptorPool,
        VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &room});
    const VkDescriptorSetAllocateInfo allocate{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool.get(), 1,
                                               &set_layout_.get()};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(device.handle(), &allocate, &set), "vkAllocateDescriptorSets");

    std::uint32_t binding = 0;
    for (auto* buffer : buffers) {
        const VkDescriptorBufferInfo whole{buffer, 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set,
                                         .dstBinding = binding++,
                                         .descriptorCount = 1,
                                         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         .pBufferInfo = &whole};
        vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
    }
    sets_[buffers] = {std::move(pool), set};
    return set;
}

void Kernels::forget(VkBuffer buffer) {
    std::erase_if(sets_, [&](const auto& each) { return std::ranges::count(each.first, buffer) != 0; });
}

void Kernels::record(VkCommandBuffer commands, const Dispatch& dispatch, const std::vector<VkBuffer>& buffers) {
    auto* set = set_for(buffers);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_for(dispatch.kernel, dispatch.variant));
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_.get(), 0, 1, &set, 0, nullptr);
    const auto push = [&](const auto& arguments) {
        static_assert(sizeof arguments <= 128, "Vulkan promises no more room for push constants");
        vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof arguments, &arguments);
    };
    std::visit(push, dispatch.kernel);
    const auto row = std::clamp<std::uint64_t>(dispatch.workgroups, 1, 32768);
    vkCmdDispatch(commands, static_cast<std::uint32_t>(row),
                  static_cast<std::uint32_t>(divide_up(dispatch.workgroups, row)), 1);
}

}  // namespace slotbench::gpu::vulkan
