#pragma once

#include "hooks.hpp"

namespace posing {

VkBuffer buffer_at(VkDescriptorSet set, std::uint32_t binding);

bool is_device_local(VkBuffer buffer);

/// Whether most of some words, spread over this stretch, are zero now.
bool is_mostly_zero(VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes);

}  // namespace posing
