#pragma once

#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu::vulkan {

/// One may exist at a time. Throws Error(no_device), with what to install, where there is no loader or no driver.
std::shared_ptr<Driver> open_driver();

}  // namespace slotbench::gpu::vulkan
