#pragma once

#include <optional>
#include <string>
#include <vector>

#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu {

/// Every usable discrete GPU, once each even where two drivers offer it.
std::vector<DeviceInfo> discrete_devices(const std::vector<DeviceInfo>& devices);

/// The devices that --device names: an index, a PCI address, part of a name, a type or "all". With no selector, the
/// best there is. Throws Error(bad_input) for a name that fits none or several, Error(no_device) for a missing type.
std::vector<DeviceInfo> choose_devices(const std::vector<DeviceInfo>& devices,
                                       const std::optional<std::string>& selector);

}  // namespace slotbench::gpu
