#pragma once

#include "hooks.hpp"

namespace posing {

VkBuffer buffer_at(VkDescriptorSet set, std::uint32_t binding);

/// The buffer that shares the image's memory.
VkBuffer buffer_under(VkImage image);

bool is_device_local(VkBuffer buffer);

/// Whether most of some words, spread over this stretch, are zero now.
bool is_mostly_zero(VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes);

}  // namespace posing
