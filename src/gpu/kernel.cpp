#include "slotbench/gpu/kernel.hpp"

#include <algorithm>

namespace slotbench::gpu {
namespace {

constexpr std::uint32_t binding_count = 4;

}  // namespace

Pipelines::Pipelines(const Device& device) : device_(&device) {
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
                                                            1, &set_layout(), 1, &constants});
}

VkPipeline Pipelines::pipeline_for(const Shader& shader) {
    auto& compiled = compiled_[{shader.code.data(), shader.variant}];
    if (compiled.get() == VK_NULL_HANDLE) {
        const auto code =
            create<VkShaderModule>(*device_, "vkCreateShaderModule", vkCreateShaderModule, vkDestroyShaderModule,
                                   VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                                            shader.code.size_bytes(), shader.code.data()});
        const VkSpecializationMapEntry entry{0, 0, sizeof shader.variant};
        const VkSpecializationInfo variant{1, &entry, sizeof shader.variant, &shader.variant};
        const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                               .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr,
                                                         0, VK_SHADER_STAGE_COMPUTE_BIT, code.get(), "main", &variant},
                                               .layout = layout()};
        VkPipeline pipeline = VK_NULL_HANDLE;
        check(vkCreateComputePipelines(device_->handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
              "vkCreateComputePipelines");
        compiled = {*device_, pipeline, vkDestroyPipeline};
    }
    return compiled.get();
}

Kernel::Kernel(Pipelines& pipelines, const Shader& shader, std::initializer_list<const Buffer*> buffers)
    : pipeline_(pipelines.pipeline_for(shader)), layout_(pipelines.layout()) {
    const auto& device = pipelines.device();
    const VkDescriptorPoolSize room{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, binding_count};
    pool_ = create<VkDescriptorPool>(
        device, "vkCreateDescriptorPool", vkCreateDescriptorPool, vkDestroyDescriptorPool,
        VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &room});
    const VkDescriptorSetAllocateInfo allocate{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool_.get(), 1,
                                               &pipelines.set_layout()};
    check(vkAllocateDescriptorSets(device.handle(), &allocate, &set_), "vkAllocateDescriptorSets");

    std::uint32_t binding = 0;
    for (const auto* buffer : buffers) {
        const VkDescriptorBufferInfo whole{buffer->handle(), 0, VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = set_,
                                         .dstBinding = binding++,
                                         .descriptorCount = 1,
                                         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                         .pBufferInfo = &whole};
        vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
    }
}

void Kernel::record(VkCommandBuffer commands, std::span<const std::byte> arguments, std::uint64_t workgroups) const {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0, nullptr);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, static_cast<std::uint32_t>(arguments.size()),
                       arguments.data());
    const auto row = std::clamp<std::uint64_t>(workgroups, 1, 32768);
    vkCmdDispatch(commands, static_cast<std::uint32_t>(row), static_cast<std::uint32_t>((workgroups + row - 1) / row),
                  1);
}

}  // namespace slotbench::gpu
