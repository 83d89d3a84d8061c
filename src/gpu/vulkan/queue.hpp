#pragma once

#include <functional>

#include "buffer.hpp"

namespace slotbench::gpu::vulkan {

class VulkanQueue : public Queue {
public:
    /// A transfer-only queue cannot reset its own timestamps, and has `resetter` do it.
    VulkanQueue(LogicalDevice& device, Kernels& kernels, QueueChoice choice, VulkanQueue* resetter = nullptr);

    bool enable_image_copies(const Buffer& vram) override;

    [[nodiscard]] const LogicalDevice& device() const { return *device_; }
    /// Runs one step of commands that only Vulkan has.
    void run_commands(const std::function<void(VkCommandBuffer)>& record_step);

private:
    void record(const Steps& steps, bool timed) override;
    void submit() override;
    void finish() override;
    std::vector<double> step_times_ns(std::size_t steps) override;

    void record_steps(std::size_t steps, bool timed, const std::function<void(std::size_t)>& record_step);
    void record_command(const Command& command);

    LogicalDevice* device_;
    Kernels* kernels_;
    VulkanQueue* resetter_;
    VkQueue queue_ = VK_NULL_HANDLE;
    Owned<VkCommandPool> pool_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    Owned<VkFence> fence_;
    Owned<VkQueryPool> timestamps_;
};

}  // namespace slotbench::gpu::vulkan
