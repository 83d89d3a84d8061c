#pragma once

#include "queue.hpp"

// NVIDIA's transfer queue pauses after every 4 MiB of a buffer copy, but copies an image in one go. So a buffer's
// memory can also be seen as a linear image, byte for byte, and whole rows of it be copied by image commands.

namespace slotbench::gpu::vulkan {

/// False if the queue cannot copy such an image, or the driver would lay it out otherwise.
bool lay_row_image_over(const VulkanBuffer& buffer, VulkanQueue& queue);

/// By an image command if the copy asks for that and would gain by it.
void record_copy(VkCommandBuffer commands, const Copy& copy);

}  // namespace slotbench::gpu::vulkan
