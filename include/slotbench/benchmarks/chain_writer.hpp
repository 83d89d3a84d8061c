#pragma once

#include <optional>
#include <span>

#include "slotbench/benchmarks/chain.hpp"
#include "slotbench/benchmarks/pattern_buffer.hpp"

namespace slotbench::benchmarks {

/// Has the GPU write chains into VRAM. They may stay in its caches.
void write_chains_by_gpu(Session& session, const gpu::Buffer& buffer, std::span<const Chain> chains);

/// Writes chains in host memory or VRAM, and leaves their lines out of the CPU's and the GPU's caches.
class ChainWriter {
public:
    ChainWriter(Session& session, Place place) : session_(&session), place_(place) {}
    void write(const gpu::Buffer& buffer, std::span<const Chain> chains);

private:
    void empty_gpu_caches();

    Session* session_;
    Place place_;
    std::optional<PatternBuffer> scrub_;
};

}  // namespace slotbench::benchmarks
