// Every posed memory type is lavapipe's only one. The heaps' sizes are enforced.
#include "memory.hpp"

#include <unistd.h>

namespace posing {
namespace {

struct Allocation {
    VkMemoryType type;
    VkDeviceSize size_bytes;
};

std::map<VkDeviceMemory, Allocation> allocations;
std::map<VkBuffer, VkDeviceMemory> memory_of_buffer;
std::map<VkDeviceMemory, VkBuffer> buffer_of_memory;
std::map<VkImage, VkDeviceMemory> memory_of_image;
std::map<std::pair<VkDescriptorSet, std::uint32_t>, VkBuffer> buffer_of_binding;

VkDeviceSize bytes_held_in(std::uint32_t heap) {
    VkDeviceSize held = 0;
    for (const auto& [memory, allocation] : allocations) {
        held += allocation.type.heapIndex == heap ? allocation.size_bytes : 0;
    }
    return held;
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* allocator,
                         VkDeviceMemory* memory) {
    const auto& pose = open_device().pose();
    const auto row = pose.rows("memory_types").at(info->memoryTypeIndex);
    const VkMemoryType type{row.at(0), row.at(1)};
    const auto held = bytes_held_in(type.heapIndex) + info->allocationSize;
    note("allocation type=" + std::to_string(info->memoryTypeIndex) + " heap=" + std::to_string(type.heapIndex) +
         " heap_held_bytes=" + std::to_string(held));
    if (held > VkDeviceSize{pose.rows("heaps").at(type.heapIndex).at(0)} << 20U ||
        static_cast<double>(info->allocationSize) > pose.number("largest_allocation_bytes")) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    auto real = *info;
    real.memoryTypeIndex = 0;
    real.pNext = nullptr;
    const auto result = NEXT(vkAllocateMemory)(device, &real, allocator, memory);
    if (result == VK_SUCCESS) {
        allocations[*memory] = {type, info->allocationSize};
        const auto* import = static_cast<const VkImportMemoryFdInfoKHR*>(info->pNext);
        if (import != nullptr && ::close(import->fd) != 0) {
            complain("an import of a descriptor that is not open");
        }
    }
    return result;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    allocations.erase(memory);
    NEXT(vkFreeMemory)(device, memory, allocator);
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkBuffer* buffer) {
    auto real = *info;
    real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    real.queueFamilyIndexCount = 0;
    real.pNext = nullptr;
    return NEXT(vkCreateBuffer)(device, &real, allocator, buffer);
}

VkResult create_image(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkImage* image) {
    auto real = *info;
    real.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
    return NEXT(vkCreateImage)(device, &real, allocator, image);
}

std::uint32_t types_but(const char* unfit) {
    const auto& pose = open_device().pose();
    return ((1U << pose.rows("memory_types").size()) - 1) & ~static_cast<std::uint32_t>(pose.number(unfit));
}

void get_requirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* requirements) {
    NEXT(vkGetBufferMemoryRequirements)(device, buffer, requirements);
    requirements->memoryTypeBits = types_but("types_unfit_for_buffers");
}

void get_image_requirements(VkDevice device, VkImage image, VkMemoryRequirements* requirements) {
    NEXT(vkGetImageMemoryRequirements)(device, image, requirements);
    requirements->memoryTypeBits = types_but("types_unfit_for_images");
}

VkResult bind_image_memory(VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    memory_of_image[image] = memory;
    return NEXT(vkBindImageMemory)(device, image, memory, offset);
}

VkResult bind_memory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    memory_of_buffer[buffer] = memory;
    buffer_of_memory[memory] = buffer;
    return NEXT(vkBindBufferMemory)(device, buffer, memory, offset);
}

void update_sets(VkDevice device, std::uint32_t write_count, const VkWriteDescriptorSet* writes,
                 std::uint32_t copy_count, const VkCopyDescriptorSet* copies) {
    for (std::uint32_t index = 0; index < write_count; ++index) {
        buffer_of_binding[{writes[index].dstSet, writes[index].dstBinding}] = writes[index].pBufferInfo->buffer;
    }
    NEXT(vkUpdateDescriptorSets)(device, write_count, writes, copy_count, copies);
}

}  // namespace

VkBuffer buffer_at(VkDescriptorSet set, std::uint32_t binding) {
    return buffer_of_binding.at({set, binding});
}

VkBuffer buffer_under(VkImage image) {
    return buffer_of_memory.at(memory_of_image.at(image));
}

bool is_device_local(VkBuffer buffer) {
    return (allocations.at(memory_of_buffer.at(buffer)).type.propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
}

bool is_mostly_zero(VkBuffer buffer, VkDeviceSize offset_bytes, VkDeviceSize size_bytes) {
    constexpr VkDeviceSize looks = 16;
    void* mapping = nullptr;  // lavapipe's memory is always mapped, and this only asks where
    NEXT(vkMapMemory)(open_device().handle, memory_of_buffer.at(buffer), offset_bytes, size_bytes, 0, &mapping);
    VkDeviceSize zeros = 0;
    for (VkDeviceSize look = 0; look < looks; ++look) {
        zeros += static_cast<const std::uint32_t*>(mapping)[size_bytes / 4 * look / looks] == 0 ? 1 : 0;
    }
    return 2 * zeros > looks;
}

Hooks memory_hooks() {
    return {HOOK(vkAllocateMemory, allocate_memory),   HOOK(vkFreeMemory, free_memory),
            HOOK(vkCreateBuffer, create_buffer),       HOOK(vkGetBufferMemoryRequirements, get_requirements),
            HOOK(vkBindBufferMemory, bind_memory),     HOOK(vkUpdateDescriptorSets, update_sets),
            HOOK(vkCreateImage, create_image),         HOOK(vkGetImageMemoryRequirements, get_image_requirements),
            HOOK(vkBindImageMemory, bind_image_memory)};
}

}  // namespace posing
