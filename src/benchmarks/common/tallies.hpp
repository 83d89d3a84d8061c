#pragma once

#include <array>

#include "work.hpp"

namespace slotbench::benchmarks {

struct Tally {
    std::uint64_t workgroups = 0;
    std::uint64_t errors = 0;
    std::uint64_t reads = 0;
    std::uint64_t ran_dry = 0;
};

/// Two sets of counters in VRAM that kernels add to (shared.h has their layout), and the host's copy of them.
class Tallies {
public:
    explicit Tallies(gpu::Device& device);

    [[nodiscard]] const gpu::Buffer* buffer() const { return counters_.get(); }

    /// The steps, between one that clears the counters and one that fetches them.
    [[nodiscard]] gpu::Steps around(gpu::Steps steps) const;
    /// What was fetched. It is wiped, so that old counts cannot pass for new ones.
    std::array<Tally, 2> take();

private:
    std::unique_ptr<gpu::Buffer> counters_;
    std::unique_ptr<gpu::Buffer> copy_;
};

}  // namespace slotbench::benchmarks
