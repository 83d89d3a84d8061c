// Follows the recording of command buffers, and drops or corrupts work in them.
#include "commands.hpp"

#include "fault.hpp"
#include "memory.hpp"
#include "work.hpp"

namespace posing {
namespace {

struct Recording {
    Timeline timeline;
    std::string shader;
    std::vector<std::byte> constants;
    VkDescriptorSet set = VK_NULL_HANDLE;
};

std::map<VkCommandBuffer, Recording> recordings;
std::map<VkShaderModule, std::string> shader_of_module;
std::map<VkPipeline, std::string> shader_of_pipeline;

VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkShaderModule* module) {
    const auto result = NEXT(vkCreateShaderModule)(device, info, allocator, module);
    shader_of_module[*module] = name_of_shader({info->pCode, info->codeSize / 4});
    return result;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                          const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                          VkPipeline* pipelines) {
    const auto result = NEXT(vkCreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
    for (std::uint32_t index = 0; index < count; ++index) {
        shader_of_pipeline[pipelines[index]] = shader_of_module.at(infos[index].stage.module);
    }
    return result;
}

void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    recordings.at(commands).shader = shader_of_pipeline.at(pipeline);
    NEXT(vkCmdBindPipeline)(commands, point, pipeline);
}

VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo* info, const VkAllocationCallbacks* allocator,
                     VkCommandPool* pool) {
    auto real = *info;
    real.queueFamilyIndex = 0;
    return NEXT(vkCreateCommandPool)(device, &real, allocator, pool);
}

VkResult begin_recording(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
    recordings[commands] = {};
    return NEXT(vkBeginCommandBuffer)(commands, info);
}

void bind_sets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout, std::uint32_t first,
               std::uint32_t count, const VkDescriptorSet* sets, std::uint32_t offset_count,
               const std::uint32_t* offsets) {
    recordings.at(commands).set = *sets;
    NEXT(vkCmdBindDescriptorSets)(commands, point, layout, first, count, sets, offset_count, offsets);
}

void push_constants(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, std::uint32_t offset,
                    std::uint32_t size, const void* values) {
    const auto* bytes = static_cast<const std::byte*>(values);
    recordings.at(commands).constants.assign(bytes, bytes + size);
    NEXT(vkCmdPushConstants)(commands, layout, stages, offset, size, values);
}

/// Dropped work takes next to no time, so a program that missed the fault would report a figure that is too good.
template <class Record>
void record_work(VkCommandBuffer commands, const Work& work, Record record) {
    if (fault_strikes("drop", work.name)) {
        recordings.at(commands).timeline.length_ns += open_device().pose().number("command_ns");
        return;
    }
    record();
    recordings.at(commands).timeline.length_ns += work.simulated_ns;
    if (fault_strikes("corrupt", work.name)) {
        // Small enough to stay inside a buffer if it is taken for a link of a chain. Lavapipe runs commands in order.
        constexpr std::uint32_t wrong_word = 1;
        NEXT(vkCmdFillBuffer)(commands, work.delivered_to, work.delivered_offset_bytes, 4, wrong_word);
    }
}

void dispatch(VkCommandBuffer commands, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
    const auto& recording = recordings.at(commands);
    record_work(commands, describe_dispatch(recording.shader, recording.constants, recording.set, x * y * z), [&] {
        NEXT(vkCmdDispatch)(commands, x, y, z);
    });
}

void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, std::uint32_t count,
                 const VkBufferCopy* regions) {
    for (const auto* region = regions; region != regions + count; ++region) {
        record_work(commands, describe_copy(from, to, *region), [&] {
            NEXT(vkCmdCopyBuffer)(commands, from, to, 1, region);
        });
    }
}

void copy_to_image(VkCommandBuffer commands, VkBuffer from, VkImage to, VkImageLayout layout, std::uint32_t count,
                   const VkBufferImageCopy* regions) {
    record_work(commands, describe_image_copy(from, buffer_under(to), *regions), [&] {
        NEXT(vkCmdCopyBufferToImage)(commands, from, to, layout, count, regions);
    });
}

void copy_from_image(VkCommandBuffer commands, VkImage from, VkImageLayout layout, VkBuffer to, std::uint32_t count,
                     const VkBufferImageCopy* regions) {
    record_work(commands, describe_image_copy(buffer_under(from), to, *regions), [&] {
        NEXT(vkCmdCopyImageToBuffer)(commands, from, layout, to, count, regions);
    });
}

void fill_buffer(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                 std::uint32_t word) {
    recordings.at(commands).timeline.length_ns += open_device().pose().number("command_ns");
    NEXT(vkCmdFillBuffer)(commands, buffer, offset, size, word);
}

void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage, VkQueryPool pool, std::uint32_t query) {
    auto& timeline = recordings.at(commands).timeline;
    timeline.timestamps.push_back({pool, query, timeline.length_ns});
    NEXT(vkCmdWriteTimestamp)(commands, stage, pool, query);
}

}  // namespace

const Timeline& timeline_of(VkCommandBuffer commands) {
    return recordings.at(commands).timeline;
}

Hooks command_hooks() {
    return {HOOK(vkCreateCommandPool, create_pool),
            HOOK(vkCreateShaderModule, create_module),
            HOOK(vkCreateComputePipelines, create_pipelines),
            HOOK(vkCmdBindPipeline, bind_pipeline),
            HOOK(vkBeginCommandBuffer, begin_recording),
            HOOK(vkCmdBindDescriptorSets, bind_sets),
            HOOK(vkCmdPushConstants, push_constants),
            HOOK(vkCmdDispatch, dispatch),
            HOOK(vkCmdCopyBuffer, copy_buffer),
            HOOK(vkCmdCopyBufferToImage, copy_to_image),
            HOOK(vkCmdCopyImageToBuffer, copy_from_image),
            HOOK(vkCmdFillBuffer, fill_buffer),
            HOOK(vkCmdWriteTimestamp, write_timestamp)};
}

}  // namespace posing
