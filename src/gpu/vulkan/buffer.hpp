#pragma once

#include "../cuda/pages.hpp"
#include "kernels.hpp"

namespace slotbench::gpu::vulkan {

/// A storage buffer with memory of its own, usable on every queue of the device, and mapped if its type allows.
class VulkanBuffer : public Buffer {
public:
    /// Throws OutOfMemory if the driver refuses the allocation. Imported pages are taken over, and are not mapped.
    VulkanBuffer(Kernels& kernels, std::uint32_t memory_type, std::uint64_t size_bytes,
                 cuda::ExportedPages* import = nullptr);
    ~VulkanBuffer() override { kernels_->forget(handle()); }

    static const VulkanBuffer& of(const Buffer* buffer) { return dynamic_cast<const VulkanBuffer&>(*buffer); }

    [[nodiscard]] std::uint64_t size_bytes() const override { return size_bytes_; }
    [[nodiscard]] std::uint32_t* words() const override { return words_; }
    [[nodiscard]] results::MemoryUse describe() const override;

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] VkDeviceMemory memory() const { return memory_.get(); }
    [[nodiscard]] std::uint32_t memory_type() const { return memory_type_; }
    /// Another view of the same bytes, if one has been made; see row_image.hpp.
    [[nodiscard]] Owned<VkImage>& row_image() const { return row_image_; }

private:
    Kernels* kernels_;
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    mutable Owned<VkImage> row_image_;
    std::uint64_t size_bytes_;
    std::uint32_t memory_type_;
    std::optional<int> imported_node_;
    std::uint32_t* words_ = nullptr;
};

/// Whether the driver promises that a buffer can lie in memory that is imported by file descriptor.
bool can_import_buffers(const LogicalDevice& device);

/// The memory types that can hold a buffer, a bit each.
std::uint32_t buffer_memory_types(const LogicalDevice& device);

}  // namespace slotbench::gpu::vulkan
