#pragma once

#include <utility>
#include <vector>

#include "choose_queues.hpp"
#include "physical_device.hpp"

namespace slotbench::gpu::vulkan {

/// A VkDevice. It must outlive everything made on it.
class LogicalDevice {
public:
    LogicalDevice(PhysicalDevice info, std::size_t copy_queues);
    ~LogicalDevice();
    LogicalDevice(const LogicalDevice&) = delete;
    LogicalDevice& operator=(const LogicalDevice&) = delete;

    [[nodiscard]] VkDevice handle() const { return handle_; }
    [[nodiscard]] const PhysicalDevice& info() const { return info_; }
    [[nodiscard]] QueueChoice compute_queue() const { return compute_queue_; }
    [[nodiscard]] const std::vector<QueueChoice>& copy_queues() const { return copy_queues_; }
    /// The families of all those queues, once each.
    [[nodiscard]] const std::vector<std::uint32_t>& families() const { return families_; }

    /// From here on, nothing on the device is waited for or destroyed.
    void give_up() { given_up_ = true; }
    [[nodiscard]] bool given_up() const { return given_up_; }

private:
    PhysicalDevice info_;
    QueueChoice compute_queue_;
    std::vector<QueueChoice> copy_queues_;
    std::vector<std::uint32_t> families_;
    VkDevice handle_ = VK_NULL_HANDLE;
    bool given_up_ = false;
};

/// Owns one object of a device.
template <class Handle>
class Owned {
public:
    using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

    Owned() = default;
    Owned(const LogicalDevice& device, Handle handle, Destroy destroy)
        : device_(&device), handle_(handle), destroy_(destroy) {}
    Owned(Owned&& other) noexcept { *this = std::move(other); }
    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    ~Owned() {
        if (device_ != nullptr && device_->given_up()) {
            abandon(handle_);
        } else if (device_ != nullptr) {
            destroy_(device_->handle(), handle_, nullptr);
        }
    }

    [[nodiscard]] const Handle& get() const { return handle_; }

private:
    const LogicalDevice* device_ = nullptr;
    Handle handle_ = VK_NULL_HANDLE;
    Destroy destroy_ = nullptr;
};

/// Calls a vkCreate function of the usual form, and owns what it made.
template <class Handle, class Info, class Create>
Owned<Handle> create(const LogicalDevice& device, const char* call, Create make,
                     typename Owned<Handle>::Destroy destroy, const Info& info) {
    Handle handle = VK_NULL_HANDLE;
    check(make(device.handle(), &info, nullptr, &handle), call);
    return {device, handle, destroy};
}

}  // namespace slotbench::gpu::vulkan
