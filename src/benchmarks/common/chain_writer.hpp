#pragma once

#include <optional>
#include <span>

#include "chain.hpp"
#include "pattern_buffer.hpp"

namespace slotbench::benchmarks {

/// Has the GPU write chains into VRAM. They may stay in its caches.
void write_chains_by_gpu(gpu::Device& device, const gpu::Buffer& buffer, std::span<const Chain> chains);

/// Writes chains in host memory or VRAM, and leaves their lines out of the CPU's and the GPU's caches.
class ChainWriter {
public:
    ChainWriter(gpu::Device& device, Memory memory) : device_(&device), memory_(memory) {}
    void write(const gpu::Buffer& buffer, std::span<const Chain> chains);

private:
    void empty_gpu_caches();

    gpu::Device* device_;
    Memory memory_;
    std::optional<PatternBuffer> scrub_;
};

}  // namespace slotbench::benchmarks
