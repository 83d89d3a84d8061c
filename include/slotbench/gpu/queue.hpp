#pragma once

#include <functional>
#include <vector>

#include "slotbench/gpu/buffer.hpp"
#include "slotbench/gpu/timestamps.hpp"
#include "slotbench/host/clocks.hpp"

namespace slotbench::gpu {

/// Records some commands. The queue puts a full barrier after each step, which also shows its writes to the host.
using Step = std::function<void(VkCommandBuffer)>;

void record_copy(VkCommandBuffer commands, const Buffer& from, const Buffer& to, VkBufferCopy region);

/// Keeps a dispatch from starting before the last has finished its writes.
void record_barrier_between_dispatches(VkCommandBuffer commands);

/// The queue's timestamps proved false, and it has changed to the host's clock. Start the benchmark again.
class ClockChanged : public Error {
public:
    ClockChanged() : Error(ExitCode::failed, "the GPU's timestamps stood still or ran ahead of the host's clock") {}
};

/// One queue, with one submission at a time. Every wait is bounded, and throws DeviceLost when the bound passes.
class Queue {
public:
    static constexpr std::size_t max_timed_steps = 64;

    /// A transfer-only queue cannot reset its own timestamps, and has `resetter` do it.
    Queue(Device& device, QueueChoice choice, Queue* resetter = nullptr);

    /// Submits the steps and waits for them.
    void run(const std::vector<Step>& steps);

    /// The same, returning each step's time in ns. By the host's clock each step is a submission of its own.
    std::vector<double> time(const std::vector<Step>& steps);

    /// Submits the steps, calls `meanwhile`, and waits even if that throws.
    void run_beside(const std::vector<Step>& steps, const std::function<void()>& meanwhile);

    /// Records the steps, to be submitted by `launch_beside` with no delay.
    void prepare(const std::vector<Step>& steps) { record(steps, false); }
    void launch_beside(const std::function<void()>& meanwhile);

    [[nodiscard]] const Device& device() const { return *device_; }
    [[nodiscard]] bool uses_timestamps() const { return uses_timestamps_; }
    [[nodiscard]] bool timestamps_may_lag() const { return lag_.suspected(); }
    [[nodiscard]] bool transfer_only() const { return is_transfer_only(family()); }
    [[nodiscard]] std::uint32_t family_index() const { return choice_.family; }
    [[nodiscard]] host::Seconds idle_for() const { return since_last_work_.elapsed(); }

    /// The longest submission since the last call.
    host::Seconds take_longest_submission() { return std::exchange(longest_, {}); }

private:
    [[nodiscard]] const VkQueueFamilyProperties& family() const;
    void record(const std::vector<Step>& steps, bool timed);
    void record_barrier() const;
    /// Returns the time from submitting to the end of the wait.
    host::Seconds submit_and_wait(const std::function<void()>& meanwhile);
    void wait();
    std::vector<double> read_timestamps(std::size_t step_count, host::Seconds waited);

    Device* device_;
    QueueChoice choice_;
    Queue* resetter_;
    bool uses_timestamps_;
    VkQueue queue_ = VK_NULL_HANDLE;
    Owned<VkCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    Owned<VkFence> fence_;
    Owned<VkQueryPool> timestamps_;
    ClockLag lag_;
    host::Seconds longest_{};
    host::Stopwatch since_last_work_;
};

}  // namespace slotbench::gpu
