#include "buffer.hpp"

#include <fmt/format.h>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::gpu::vulkan {
namespace {

constexpr VkBufferUsageFlags buffer_usage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

Owned<VkBuffer> create_unbound_buffer(const LogicalDevice& device, std::uint64_t size_bytes, bool for_import = false) {
    const auto& families = device.families();
    const VkExternalMemoryBufferCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr,
                                                    VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = for_import ? &external : nullptr,
        .size = size_bytes,
        .usage = buffer_usage,
        .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
        .queueFamilyIndexCount = static_cast<std::uint32_t>(families.size()),
        .pQueueFamilyIndices = families.data()};
    return create<VkBuffer>(device, "vkCreateBuffer", vkCreateBuffer, vkDestroyBuffer, info);
}

VkMemoryRequirements requirements_of(const LogicalDevice& device, VkBuffer buffer) {
    VkMemoryRequirements requirements{};
    vkGetBufferMemoryRequirements(device.handle(), buffer, &requirements);
    return requirements;
}

}  // namespace

VulkanBuffer::VulkanBuffer(Kernels& kernels, std::uint32_t memory_type, std::uint64_t size_bytes,
                           cuda::ExportedPages* import)
    : kernels_(&kernels),
      buffer_(create_unbound_buffer(kernels.device(), size_bytes, import != nullptr)),
      size_bytes_(size_bytes),
      memory_type_(memory_type) {
    const auto& device = kernels.device();
    VkMemoryAllocateInfo allocate{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                  requirements_of(device, handle()).size, memory_type};
    VkImportMemoryFdInfoKHR source{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, nullptr,
                                   VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    if (import != nullptr) {
        source.fd = import->descriptor();
        allocate.pNext = &source;
        allocate.allocationSize = import->size_bytes();
    }
    VkDeviceMemory memory = VK_NULL_HANDLE;
    const auto result = vkAllocateMemory(device.handle(), &allocate, nullptr, &memory);
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY) {
        throw OutOfMemory(fmt::format("the driver could not allocate {} of memory type {} ({})",
                                      format_size(size_bytes), memory_type, result_name(result)));
    }
    check(result, "vkAllocateMemory");
    memory_ = {device, memory, vkFreeMemory};
    if (import != nullptr) {
        import->hand_over();
        imported_node_ = import->numa_node();
    }
    check(vkBindBufferMemory(device.handle(), handle(), memory, 0), "vkBindBufferMemory");

    if (import == nullptr &&
        (device.info().memory.types.at(memory_type).propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0) {
        void* mapping = nullptr;
        check(vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, &mapping), "vkMapMemory");
        words_ = static_cast<std::uint32_t*>(mapping);
    }
}

results::MemoryUse VulkanBuffer::describe() const {
    const auto& info = kernels_->device().info();
    const auto& type = info.memory_types.at(memory_type_);
    const bool in_vram = info.crosses_pcie && info.memory.heaps.at(type.heap).device_local;
    return {memory_type_, type.heap, type.flags,
            words_ != nullptr && !in_vram ? host::node_of_pages(words_, size_bytes_) : imported_node_,
            imported_node_ ? "cuda" : ""};
}

bool can_import_buffers(const LogicalDevice& device) {
    const VkPhysicalDeviceExternalBufferInfo wanted{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO, nullptr, 0,
                                                    buffer_usage, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    VkExternalBufferProperties offered{VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(device.info().handle, &wanted, &offered);
    return (offered.externalMemoryProperties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT) != 0;
}

std::uint32_t buffer_memory_types(const LogicalDevice& device) {
    return requirements_of(device, create_unbound_buffer(device, 4 * KiB).get()).memoryTypeBits;
}

}  // namespace slotbench::gpu::vulkan
