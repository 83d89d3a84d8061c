#pragma once

#include <optional>
#include <string>

#include "slotbench/gpu/buffer.hpp"

namespace slotbench::gpu {

/// Host memory that an NVIDIA GPU reaches without passing through its L2 cache, as a copy engine must to fill the link.
/// The Vulkan driver allocates none, but imports that of the CUDA driver.
class UncachedHost {
public:
    /// Tries a small buffer, so that all the buffers of a run are of one kind.
    UncachedHost(const Device& device, std::uint32_t memory_type, std::optional<int> numa_node);

    /// Why there is none to be had; empty if there is.
    [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
    /// Throws OutOfMemory.
    [[nodiscard]] Buffer allocate(std::uint64_t size_bytes) const;

private:
    const Device* device_;
    std::uint32_t memory_type_;
    std::optional<int> numa_node_;
    std::string obstacle_;
};

}  // namespace slotbench::gpu
