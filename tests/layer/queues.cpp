// Every posed queue feeds lavapipe's only one. Timestamps come from the simulated clock, and the time that they claim
// is really spent, so the host's clock bears them out.
#include <chrono>
#include <cmath>
#include <thread>

#include "commands.hpp"
#include "fault.hpp"

namespace posing {
namespace {

using Clock = std::chrono::steady_clock;

struct PosedQueue {
    void* loader_table;  // must come first in a dispatchable object
    VkQueue real;
    unsigned timestamp_bits;
};

struct Submission {
    Clock::time_point ends;
    bool trips_watchdog;
};

std::map<std::pair<std::uint32_t, std::uint32_t>, PosedQueue> queues;
std::map<VkFence, Submission> submissions;
std::map<std::pair<VkQueryPool, std::uint32_t>, std::uint64_t> timestamp_values;

void get_queue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* handle) {
    auto& queue = queues[{family, index}];
    queue.loader_table = *reinterpret_cast<void**>(device);
    NEXT(vkGetDeviceQueue)(device, 0, 0, &queue.real);
    queue.timestamp_bits = open_device().pose().rows("queue_families").at(family).at(2);
    *handle = reinterpret_cast<VkQueue>(&queue);
}

/// The counter is always about to wrap when a submission begins.
void write_timestamps(const Timeline& timeline, unsigned bits) {
    constexpr std::uint64_t ticks_before_wrap = 10;
    const auto& pose = open_device().pose();
    const auto mask = bits == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1;
    static std::uint64_t counter = 0;
    for (const auto& timestamp : timeline.timestamps) {
        if (!fault_strikes("freeze", "timestamp")) {
            const double ticks = timestamp.after_ns * pose.number("clock_rate") / pose.number("period_ns");
            counter = (static_cast<std::uint64_t>(std::llround(ticks)) - ticks_before_wrap) & mask;
        }
        timestamp_values[{timestamp.pool, timestamp.query}] = counter;
    }
}

VkResult submit(VkQueue handle, std::uint32_t count, const VkSubmitInfo* submits, VkFence fence) {
    if (open_device().lost) {
        return VK_ERROR_DEVICE_LOST;
    }
    if (count != 1 || submits->commandBufferCount != 1) {
        complain("the layer follows one command buffer a submission");
    }
    const auto& queue = *reinterpret_cast<const PosedQueue*>(handle);
    const auto& timeline = timeline_of(*submits->pCommandBuffers);
    write_timestamps(timeline, queue.timestamp_bits);
    submissions[fence] = {Clock::now() + std::chrono::nanoseconds(std::llround(timeline.length_ns)),
                          timeline.length_ns > 1e6 * open_device().pose().number("watchdog_ms")};
    return NEXT(vkQueueSubmit)(queue.real, count, submits, fence);
}

VkResult wait_for_fences(VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all,
                         std::uint64_t timeout_ns) {
    constexpr std::uint64_t longest_bearable_wait_ns = 60'000'000'000;
    if (timeout_ns > longest_bearable_wait_ns) {
        complain("a wait for a fence without a bound");
    }
    const auto& submission = submissions.at(*fences);
    if (open_device().lost || submission.trips_watchdog) {
        return VK_ERROR_DEVICE_LOST;
    }
    std::this_thread::sleep_until(submission.ends);
    return NEXT(vkWaitForFences)(device, count, fences, all, timeout_ns);
}

VkResult get_timestamps(VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count, std::size_t size,
                        void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
    if ((flags & VK_QUERY_RESULT_WAIT_BIT) != 0) {
        complain("a wait for a timestamp, which has no bound");
    }
    const auto result = NEXT(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
    for (std::uint32_t index = 0; result == VK_SUCCESS && index < count; ++index) {
        static_cast<std::uint64_t*>(data)[index * stride / 8] = timestamp_values.at({pool, first + index});
    }
    return result;
}

VkResult refuse_queue_wait(VkQueue /*queue*/) {
    complain("vkQueueWaitIdle, which has no bound");
    return VK_ERROR_DEVICE_LOST;
}

VkResult refuse_device_wait(VkDevice /*device*/) {
    complain("vkDeviceWaitIdle, which has no bound");
    return VK_ERROR_DEVICE_LOST;
}

}  // namespace

Hooks queue_hooks() {
    return {HOOK(vkGetDeviceQueue, get_queue),        HOOK(vkQueueSubmit, submit),
            HOOK(vkWaitForFences, wait_for_fences),   HOOK(vkGetQueryPoolResults, get_timestamps),
            HOOK(vkQueueWaitIdle, refuse_queue_wait), HOOK(vkDeviceWaitIdle, refuse_device_wait)};
}

}  // namespace posing
