#pragma once

#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu::cuda {

/// Throws Error(no_device), with the cause, where there is no driver or it offers no GPU.
std::shared_ptr<Driver> open_driver();

/// `device` is the driver's own handle. Throws Error, with a clause that says why the card will not open.
std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info, int device, const DeviceOptions& options);

}  // namespace slotbench::gpu::cuda
