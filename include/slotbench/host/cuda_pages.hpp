#pragma once

#include <cstdint>
#include <optional>

namespace slotbench::host {

/// Pinned host memory from NVIDIA's CUDA driver library, held by a descriptor that Vulkan can import. The library is
/// opened at run time and only allocates: it gets no context, and runs nothing on the GPU.
class CudaPages {
public:
    /// On that node or nowhere; by default the node of the calling CPU. Throws Unsupported, with the cause.
    CudaPages(std::uint64_t least_bytes, std::optional<int> numa_node);
    ~CudaPages();  // NOLINT(performance-trivially-destructible): only on Windows
    CudaPages(const CudaPages&) = delete;
    CudaPages& operator=(const CudaPages&) = delete;

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint64_t size_bytes() const { return size_bytes_; }
    [[nodiscard]] int numa_node() const { return numa_node_; }
    /// The importer now owns the descriptor.
    void hand_over() { descriptor_ = -1; }

private:
    int descriptor_ = -1;
    int numa_node_ = 0;
    std::uint64_t size_bytes_ = 0;
};

}  // namespace slotbench::host
