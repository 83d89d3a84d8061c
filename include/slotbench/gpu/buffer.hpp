#pragma once

#include <cstdint>
#include <optional>

#include "slotbench/gpu/device.hpp"
#include "slotbench/host/cuda_pages.hpp"

namespace slotbench::gpu {

/// A storage buffer with memory of its own, usable on every queue of the device, and mapped if its type allows.
class Buffer {
public:
    /// Throws OutOfMemory if the driver refuses the allocation. Imported pages are taken over, and are not mapped.
    Buffer(const Device& device, std::uint32_t memory_type, std::uint64_t size_bytes,
           host::CudaPages* import = nullptr);

    [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
    [[nodiscard]] VkDeviceMemory memory() const { return memory_.get(); }
    [[nodiscard]] std::uint64_t size_bytes() const { return size_bytes_; }
    [[nodiscard]] std::uint32_t memory_type() const { return memory_type_; }
    /// The NUMA node of imported pages; nothing for memory of the driver's own.
    [[nodiscard]] std::optional<int> imported_node() const { return imported_node_; }
    /// Null where the CPU cannot reach the memory.
    [[nodiscard]] std::uint32_t* words() const { return words_; }

private:
    Owned<VkDeviceMemory> memory_;
    Owned<VkBuffer> buffer_;
    std::uint64_t size_bytes_;
    std::uint32_t memory_type_;
    std::optional<int> imported_node_;
    std::uint32_t* words_ = nullptr;
};

/// The memory types that can hold a Buffer, a bit each.
std::uint32_t buffer_memory_types(const Device& device);

}  // namespace slotbench::gpu
