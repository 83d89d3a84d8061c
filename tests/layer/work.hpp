#pragma once

#include <cstddef>

#include "hooks.hpp"

namespace posing {

/// A dispatch or a copy, as the simulation sees it.
struct Work {
    std::string name;
    double simulated_ns = 0;
    /// A word that the work delivers, which is the one that a fault corrupts.
    VkBuffer delivered_to = VK_NULL_HANDLE;
    VkDeviceSize delivered_offset_bytes = 0;
};

/// The shader is told by the size of its push constants.
Work describe_dispatch(const std::vector<std::byte>& constants, VkDescriptorSet set, std::uint32_t workgroups);

Work describe_copy(VkBuffer from, VkBuffer to, const VkBufferCopy& region);

/// The image is given by the buffer under it.
Work describe_image_copy(VkBuffer from, VkBuffer to, const VkBufferImageCopy& region);

}  // namespace posing
