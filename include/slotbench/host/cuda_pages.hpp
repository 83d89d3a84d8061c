#pragma once

#include <cstdint>

namespace slotbench::host {

/// Pinned host memory from NVIDIA's CUDA driver library, held by a descriptor that Vulkan can import. The library is
/// opened at run time and only allocates: it gets no context, and runs nothing on the GPU.
class CudaPages {
public:
    /// Throws Unsupported, with the cause.
    CudaPages(std::uint64_t least_bytes, int numa_node);
    ~CudaPages();  // NOLINT(performance-trivially-destructible): only on Windows
    CudaPages(const CudaPages&) = delete;
    CudaPages& operator=(const CudaPages&) = delete;

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint64_t size_bytes() const { return size_bytes_; }
    /// The importer now owns the descriptor.
    void hand_over() { descriptor_ = -1; }

private:
    int descriptor_ = -1;
    std::uint64_t size_bytes_ = 0;
};

}  // namespace slotbench::host
