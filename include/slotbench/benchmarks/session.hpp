#pragma once

#include <random>

#include "slotbench/benchmarks/sampler.hpp"

namespace slotbench::benchmarks {

/// Those of a run without flags. Benchmarks count on each of these being set.
results::Options default_options();

/// An open GPU and all that the benchmarks of one run share.
class Session {
    std::unique_ptr<gpu::Device> device_;
    std::mt19937_64 random_;

public:
    Session(const gpu::DeviceInfo& info, std::size_t copy_queues, results::Options chosen, std::uint64_t seed,
            Hooks callbacks);

    [[nodiscard]] gpu::Device& device() const { return *device_; }
    [[nodiscard]] const gpu::DeviceInfo& info() const { return device_->info(); }
    std::uint32_t random_key() { return static_cast<std::uint32_t>(random_()); }

    const results::Options options;
    const Hooks hooks;
    Sampler sampler{*device_, options, hooks};
    /// Pinning host memory takes half the time of a quick upload or download by DMA, so the two share one buffer.
    std::shared_ptr<gpu::Buffer> quick_dma_buffer;
};

}  // namespace slotbench::benchmarks
