#pragma once

#include "physical_device.hpp"

namespace slotbench::gpu::vulkan {

std::unique_ptr<Device> open_vulkan_device(const DeviceInfo& info, const PhysicalDevice& physical,
                                           const DeviceOptions& options);

}  // namespace slotbench::gpu::vulkan
