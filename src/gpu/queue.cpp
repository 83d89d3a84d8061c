#include "slotbench/gpu/queue.hpp"

#include <algorithm>
#include <numeric>

#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::gpu {
namespace {

constexpr std::uint32_t timestamp_count = Queue::max_timed_steps + 1;
constexpr std::uint64_t patience_ns = 10'000'000'000;  // two hundred times the longest that a submission should take

}  // namespace

void record_copy(VkCommandBuffer commands, const Buffer& from, const Buffer& to, VkBufferCopy region) {
    vkCmdCopyBuffer(commands, from.handle(), to.handle(), 1, &region);
}

void record_barrier_between_dispatches(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                                  VK_ACCESS_SHADER_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
                         &barrier, 0, nullptr, 0, nullptr);
}

Queue::Queue(Device& device, QueueChoice choice, Queue* resetter)
    : device_(&device),
      choice_(choice),
      resetter_(transfer_only() ? resetter : nullptr),
      uses_timestamps_(family().timestampValidBits != 0 && device.info().timestamp_period_ns > 0) {
    vkGetDeviceQueue(device.handle(), choice.family, choice.index, &queue_);
    pool_ = create<VkCommandPool>(
        device, "vkCreateCommandPool", vkCreateCommandPool, vkDestroyCommandPool,
        VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, choice.family});
    const VkCommandBufferAllocateInfo allocate{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_.get(),
                                               VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    check(vkAllocateCommandBuffers(device.handle(), &allocate, &commands_), "vkAllocateCommandBuffers");
    fence_ = create<VkFence>(device, "vkCreateFence", vkCreateFence, vkDestroyFence,
                             VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    if (uses_timestamps_) {
        timestamps_ = create<VkQueryPool>(device, "vkCreateQueryPool", vkCreateQueryPool, vkDestroyQueryPool,
                                          VkQueryPoolCreateInfo{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                                                VK_QUERY_TYPE_TIMESTAMP, timestamp_count});
    }
}

const VkQueueFamilyProperties& Queue::family() const {
    return device_->info().queue_families.at(choice_.family);
}

void Queue::record_barrier() const {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
    const VkPipelineStageFlags work =
        VK_PIPELINE_STAGE_TRANSFER_BIT | (transfer_only() ? 0 : VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    vkCmdPipelineBarrier(commands_, work, work | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void Queue::record(const std::vector<Step>& steps, bool timed) {
    host::throw_if_stopped();
    const Step reset = [&](VkCommandBuffer commands) {
        vkCmdResetQueryPool(commands, timestamps_.get(), 0, static_cast<std::uint32_t>(steps.size() + 1));
    };
    if (timed && resetter_ != nullptr) {
        resetter_->run({reset});
    }
    check(vkResetCommandPool(device_->handle(), pool_.get(), 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands_, &begin), "vkBeginCommandBuffer");
    if (timed && resetter_ == nullptr) {
        reset(commands_);
    }
    for (std::uint32_t index = 0; index <= steps.size(); ++index) {
        if (index > 0) {
            steps[index - 1](commands_);
        }
        record_barrier();
        if (timed) {
            vkCmdWriteTimestamp(commands_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_.get(), index);
        }
    }
    check(vkEndCommandBuffer(commands_), "vkEndCommandBuffer");
    check(vkResetFences(device_->handle(), 1, &fence_.get()), "vkResetFences");
}

void Queue::wait() {
    const auto result = vkWaitForFences(device_->handle(), 1, &fence_.get(), VK_TRUE, patience_ns);
    since_last_work_ = {};
    if (result != VK_SUCCESS) {
        device_->give_up();  // the work may still be running
        throw DeviceLost(result == VK_TIMEOUT
                             ? "the device did not finish its work in 10 s. The system's log may say why."
                             : "the device was lost (" + result_name(result) + "). The system's log may say why.");
    }
}

host::Seconds Queue::submit_and_wait(const std::function<void()>& meanwhile) {
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_};
    host::drain_stores();
    const host::Stopwatch stopwatch;
    check(vkQueueSubmit(queue_, 1, &submit, fence_.get()), "vkQueueSubmit");
    try {
        if (meanwhile) {
            meanwhile();
        }
    } catch (...) {
        if (!device_->given_up()) {
            wait();  // unwinding is about to free what the GPU is using
        }
        throw;
    }
    wait();
    const auto waited = stopwatch.elapsed();
    longest_ = std::max(longest_, waited);
    return waited;
}

void Queue::launch_beside(const std::function<void()>& meanwhile) {
    submit_and_wait(meanwhile);
}

void Queue::run_beside(const std::vector<Step>& steps, const std::function<void()>& meanwhile) {
    prepare(steps);
    launch_beside(meanwhile);
}

void Queue::run(const std::vector<Step>& steps) {
    run_beside(steps, nullptr);
}

std::vector<double> Queue::read_timestamps(std::size_t step_count, host::Seconds waited) {
    std::vector<std::uint64_t> ticks(step_count + 1);
    // The fence has signalled, so there is nothing to wait for, and waiting here would have no bound.
    check(vkGetQueryPoolResults(device_->handle(), timestamps_.get(), 0, static_cast<std::uint32_t>(ticks.size()),
                                ticks.size() * sizeof ticks[0], ticks.data(), sizeof ticks[0], VK_QUERY_RESULT_64_BIT),
          "vkGetQueryPoolResults");
    std::vector<double> times_ns;
    for (std::size_t step = 0; step < step_count; ++step) {
        times_ns.push_back(
            elapsed_ns(ticks[step], ticks[step + 1], family().timestampValidBits, device_->info().timestamp_period_ns));
    }
    const double total_ns = std::accumulate(times_ns.begin(), times_ns.end(), 0.0);
    lag_.note(total_ns, waited.count() * 1e9);
    // Every step holds a barrier, which outlasts a tick. One of no length has lent its time to a neighbour.
    if (std::ranges::min(times_ns) <= 0 || !timestamps_are_credible(total_ns, waited.count() * 1e9)) {
        uses_timestamps_ = false;
        throw ClockChanged();
    }
    return times_ns;
}

std::vector<double> Queue::time(const std::vector<Step>& steps) {
    if (uses_timestamps_) {
        record(steps, true);
        return read_timestamps(steps.size(), submit_and_wait(nullptr));
    }
    std::vector<double> times_ns;
    for (const auto& step : steps) {
        record({step}, false);
        times_ns.push_back(submit_and_wait(nullptr).count() * 1e9);
    }
    return times_ns;
}

}  // namespace slotbench::gpu
