#include "row_image.hpp"

namespace slotbench::gpu::vulkan {
namespace {

constexpr auto row_format = VK_FORMAT_R32G32B32A32_UINT;
constexpr std::uint32_t texels_in_row = Queue::image_row_bytes / 16;
constexpr VkImageUsageFlags row_usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;

std::uint32_t rows_in(std::uint64_t bytes) {
    return static_cast<std::uint32_t>(bytes / Queue::image_row_bytes);
}

bool can_copy_rows(const VulkanQueue& queue, std::uint32_t rows) {
    const auto& info = queue.device().info();
    const auto step = info.queue_families.at(queue.describe().family).minImageTransferGranularity;
    VkImageFormatProperties most{};
    return step.width == 1 && step.height == 1 && rows > 0 &&
           vkGetPhysicalDeviceImageFormatProperties(info.handle, row_format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_LINEAR,
                                                    row_usage, 0, &most) == VK_SUCCESS &&
           texels_in_row <= most.maxExtent.width && rows <= most.maxExtent.height &&
           rows * Queue::image_row_bytes <= most.maxResourceSize;
}

bool lies_exactly_over(const LogicalDevice& device, VkImage image, const VulkanBuffer& buffer) {
    const VkImageSubresource whole{VK_IMAGE_ASPECT_COLOR_BIT};
    VkSubresourceLayout layout{};
    vkGetImageSubresourceLayout(device.handle(), image, &whole, &layout);
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device.handle(), image, &needs);
    return layout.offset == 0 && layout.rowPitch == Queue::image_row_bytes && needs.size <= buffer.size_bytes() &&
           ((needs.memoryTypeBits >> buffer.memory_type()) & 1U) != 0;
}

}  // namespace

bool lay_row_image_over(const VulkanBuffer& buffer, VulkanQueue& queue) {
    const auto& device = queue.device();
    const auto& families = device.families();
    if (!can_copy_rows(queue, rows_in(buffer.size_bytes()))) {
        return false;
    }
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = row_format,
        .extent = {texels_in_row, rows_in(buffer.size_bytes()), 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_LINEAR,
        .usage = row_usage,
        .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = static_cast<std::uint32_t>(families.size()),
        .pQueueFamilyIndices = families.data(),
        .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED};  // which keeps the buffer's contents
    auto image = create<VkImage>(device, "vkCreateImage", vkCreateImage, vkDestroyImage, info);
    if (!lies_exactly_over(device, image.get(), buffer)) {
        return false;
    }
    check(vkBindImageMemory(device.handle(), image.get(), buffer.memory(), 0), "vkBindImageMemory");
    const VkImageMemoryBarrier to_general{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                          .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                          .oldLayout = VK_IMAGE_LAYOUT_PREINITIALIZED,
                                          .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                          .image = image.get(),
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    queue.run_commands([&](VkCommandBuffer commands) {
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                             nullptr, 1, &to_general);
    });
    buffer.row_image() = std::move(image);
    return true;
}

void record_copy(VkCommandBuffer commands, const Copy& copy) {
    const auto& from = VulkanBuffer::of(copy.from);
    const auto& to = VulkanBuffer::of(copy.to);
    const bool in_rows = copy.as_image && copy.size_bytes > Queue::unbroken_copy_bytes &&
                         copy.from_offset_bytes == copy.to_offset_bytes &&
                         (copy.to_offset_bytes | copy.size_bytes) % Queue::image_row_bytes == 0;
    const VkBufferImageCopy rows{.bufferOffset = copy.to_offset_bytes,
                                 .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                 .imageOffset = {0, static_cast<std::int32_t>(rows_in(copy.to_offset_bytes)), 0},
                                 .imageExtent = {texels_in_row, rows_in(copy.size_bytes), 1}};
    if (in_rows && to.row_image().get() != VK_NULL_HANDLE) {
        vkCmdCopyBufferToImage(commands, from.handle(), to.row_image().get(), VK_IMAGE_LAYOUT_GENERAL, 1, &rows);
    } else if (in_rows && from.row_image().get() != VK_NULL_HANDLE) {
        vkCmdCopyImageToBuffer(commands, from.row_image().get(), VK_IMAGE_LAYOUT_GENERAL, to.handle(), 1, &rows);
    } else {
        const VkBufferCopy region{copy.from_offset_bytes, copy.to_offset_bytes, copy.size_bytes};
        vkCmdCopyBuffer(commands, from.handle(), to.handle(), 1, &region);
    }
}

}  // namespace slotbench::gpu::vulkan
