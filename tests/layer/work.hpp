#pragma once

#include <cstddef>
#include <span>

#include "hooks.hpp"

namespace posing {

/// A dispatch or a copy. It has a set length, so that a run makes the same calls every time and the tests of the
/// timestamps know what to expect. tests/simulator has the model of a GPU.
struct Work {
    std::string name;
    double simulated_ns = 0;
    /// The word that a fault corrupts.
    VkBuffer delivered_to = VK_NULL_HANDLE;
    VkDeviceSize delivered_offset_bytes = 0;
};

/// Which of slotbench's shaders this is.
std::string name_of_shader(std::span<const std::uint32_t> code);

Work describe_dispatch(const std::string& shader, const std::vector<std::byte>& constants, VkDescriptorSet set,
                       std::uint32_t workgroups);

Work describe_copy(VkBuffer from, VkBuffer to, const VkBufferCopy& region);

/// The image is given by the buffer under it.
Work describe_image_copy(VkBuffer from, VkBuffer to, const VkBufferImageCopy& region);

}  // namespace posing
