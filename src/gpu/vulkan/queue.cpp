#include "queue.hpp"

#include "row_image.hpp"

namespace slotbench::gpu::vulkan {
namespace {

void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags before, VkAccessFlags written,
                    VkPipelineStageFlags after, VkAccessFlags used) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
    vkCmdPipelineBarrier(commands, before, after, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void require_alive(const LogicalDevice& device) {
    if (device.given_up()) {
        throw DeviceLost("the device was lost in earlier work. The system's log may say why.");
    }
}

}  // namespace

VulkanQueue::VulkanQueue(LogicalDevice& device, Kernels& kernels, QueueChoice choice, VulkanQueue* resetter)
    : Queue(wall_clock(), {choice.family, is_transfer_only(device.info().queue_families.at(choice.family))},
            device.info().queue_families.at(choice.family).timestampValidBits != 0 &&
                device.info().timestamp_period_ns > 0),
      device_(&device),
      kernels_(&kernels),
      resetter_(describe().transfer_only ? resetter : nullptr) {
    vkGetDeviceQueue(device.handle(), choice.family, choice.index, &queue_);
    pool_ = create<VkCommandPool>(
        device, "vkCreateCommandPool", vkCreateCommandPool, vkDestroyCommandPool,
        VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, choice.family});
    const VkCommandBufferAllocateInfo allocate{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(vkAllocateCommandBuffers(device.handle(), &allocate, &commands_), "vkAllocateCommandBuffers");
    fence_ = create<VkFence>(device, "vkCreateFence", vkCreateFence, vkDestroyFence,
                             VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    if (uses_timestamps()) {
        timestamps_ = create<VkQueryPool>(device, "vkCreateQueryPool", vkCreateQueryPool, vkDestroyQueryPool,
                                          VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                                                VK_QUERY_TYPE_TIMESTAMP, max_timed_steps + 1});
    }
}

bool VulkanQueue::enable_image_copies(const Buffer& vram) {
    return device_->info().has_nvidia_driver && describe().transfer_only &&
           lay_row_image_over(VulkanBuffer::of(&vram), *this);
}

void VulkanQueue::record_command(const Command& command) {
    if (const auto* dispatch = std::get_if<Dispatch>(&command)) {
        std::vector<VkBuffer> handles;
        handles.reserve(dispatch->buffers.size());
        for (const auto* buffer : dispatch->buffers) {
            handles.push_back(VulkanBuffer::of(buffer).handle());
        }
        kernels_->record(commands_, *dispatch, handles);
    } else if (const auto* copy = std::get_if<Copy>(&command)) {
        record_copy(commands_, *copy);
    } else if (const auto* fill = std::get_if<Fill>(&command)) {
        vkCmdFillBuffer(commands_, VulkanBuffer::of(fill->buffer).handle(), 0, VK_WHOLE_SIZE, 0);
    } else {
        record_barrier(commands_, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT);
    }
}

void VulkanQueue::record(const Steps& steps, bool timed) {
    record_steps(steps.size(), timed, [&](std::size_t index) {
        for (const auto& command : steps[index].commands) {
            record_command(command);
        }
    });
}

void VulkanQueue::run_commands(const std::function<void(VkCommandBuffer)>& record_step) {
    record_steps(1, false, [&](std::size_t /*index*/) { record_step(commands_); });
    submit();
    finish();
}

void VulkanQueue::record_steps(std::size_t steps, bool timed, const std::function<void(std::size_t)>& record_step) {
    require_alive(*device_);
    const auto reset = [&](VkCommandBuffer commands) {
        vkCmdResetQueryPool(commands, timestamps_.get(), 0, static_cast<std::uint32_t>(steps + 1));
    };
    if (timed && resetter_ != nullptr) {
        resetter_->run_commands(reset);
    }
    check(vkResetCommandPool(device_->handle(), pool_.get(), 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
    if (timed && resetter_ == nullptr) {
        reset(commands_);
    }
    const VkPipelineStageFlags work =
        VK_PIPELINE_STAGE_TRANSFER_BIT | (describe().transfer_only ? 0 : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    for (std::uint32_t index = 0; index <= steps; ++index) {
        if (index > 0) {
            record_step(index - 1);
        }
        record_barrier(commands_, work, VK_ACCESS_MEMORY_WRITE_BIT, work | VK_PIPELINE_STAGE_HOST_BIT,
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT);
        if (timed) {
            vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), index);
        }
    }
    check(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
    check(vkResetFences(device_->handle(), 1, &fence_.get()), "vkResetFences");
}

void VulkanQueue::submit() {
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    check(vkQueueSubmit(queue_, 1, &submit, fence_.get()), "vkQueueSubmit");
}

void VulkanQueue::finish() {
    require_alive(*device_);
    const auto result = vkWaitForFences(device_->handle(), 1, &fence_.get(), VK_TRUE,
                                        static_cast<std::uint64_t>(patience.count() * 1e9));
    if (result != VK_SUCCESS) {
        device_->give_up();  // the work may still be running
        throw DeviceLost(result == VK_TIMEOUT
                             ? "the device did not finish its work in 10 s. The system's log may say why."
                             : "the device was lost (" + result_name(result) + "). The system's log may say why.");
    }
}

std::vector<double> VulkanQueue::step_times_ns(std::size_t steps) {
    std::vector<std::uint64_t> ticks(steps + 1);
    // The fence has signalled, so there is nothing to wait for, and waiting here would have no bound.
    check(vkGetQueryPoolResults(device_->handle(), timestamps_.get(), 0, static_cast<std::uint32_t>(ticks.size()),
                                ticks.size() * sizeof ticks[0], ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT),
          "vkGetQueryPoolResults");
    const auto& info = device_->info();
    std::vector<double> times_ns;
    times_ns.reserve(steps);
    for (std::size_t step = 0; step < steps; ++step) {
        times_ns.push_back(elapsed_ns(ticks[step], ticks[step + 1],
                                      info.queue_families.at(describe().family).timestampValidBits,
                                      info.timestamp_period_ns));
    }
    return times_ns;
}

}  // namespace slotbench::gpu::vulkan
