#pragma once

#include <cstdint>
#include <optional>

namespace slotbench::gpu::cuda {

/// CUDA's pinned host memory, held by a descriptor that Vulkan can import. It needs no context, and no kernels.
class ExportedPages {
public:
    /// On that node or nowhere; by default the node of the calling CPU. Throws Unsupported, with the cause.
    ExportedPages(std::uint64_t least_bytes, std::optional<int> numa_node);
    ~ExportedPages();  // NOLINT(performance-trivially-destructible): only on Windows
    ExportedPages(const ExportedPages&) = delete;
    ExportedPages& operator=(const ExportedPages&) = delete;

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

}  // namespace slotbench::gpu::cuda
