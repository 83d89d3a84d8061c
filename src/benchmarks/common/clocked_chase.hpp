#pragma once

#include "miss_chains.hpp"

namespace slotbench::benchmarks {

/// Times every load of a chase of misses by the shader's own clock. That clock has no stated unit, so each batch
/// measures it against the queue's.
class ClockedChase {
public:
    static constexpr std::uint64_t most_loads = shared::most_clock_readings - 1;
    static constexpr std::uint64_t most_chains = 16;

    struct Batch {
        gpu::StepTimes times;
        std::vector<std::vector<double>> walks_ns;  ///< each load of each long walk; none if noise hid the clock's unit
        /// Most walks agree on that unit, and the loop around the load costs little beside it.
        bool is_precise = false;
    };

    /// The chains' walks must have at most `most_loads`. Throws Unsupported without a shader clock.
    ClockedChase(gpu::Device& device, MissChains& chains);

    /// Throws Unsupported if the clock is too coarse.
    Batch run_batch(std::uint64_t chains);

private:
    gpu::Step step(std::string_view name, const Walk& walk, std::uint32_t slot, std::uint32_t variant);
    [[nodiscard]] std::vector<double> ticks_of(std::size_t slot, std::size_t loads) const;

    MissChains* chains_;
    std::unique_ptr<gpu::Buffer> readings_;
    double own_cost_ticks_ = 0;
};

}  // namespace slotbench::benchmarks
