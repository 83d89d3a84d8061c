#pragma once

#include <vector>

#include "slotbench/gpu/device_info.hpp"

namespace slotbench::gpu {

/// The Vulkan loader and the devices that it finds. One may exist at a time.
class Instance {
public:
    /// Throws Error(no_device), with what to install, where there is no loader or no driver.
    Instance();
    ~Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    [[nodiscard]] std::vector<DeviceInfo> devices() const;

private:
    VkInstance handle_ = VK_NULL_HANDLE;
};

}  // namespace slotbench::gpu
