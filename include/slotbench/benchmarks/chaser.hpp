#pragma once

#include <vector>

#include "slotbench/benchmarks/chain.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

struct Walk {
    Chain chain;
    std::uint64_t start_position = 0;
    std::uint64_t loads = 0;  ///< a multiple of shared::loads_per_round
    std::uint32_t warming = shared::warm_nothing;
    std::uint32_t workgroup = 0;
};

/// The shader of every timed chase.
gpu::Shader chase_shader(bool scalar_loads);

/// Has the GPU follow chains in one buffer, and checks where every walk ended against the host's own.
class Chaser {
public:
    Chaser(Session& session, const gpu::Buffer& chains);

    /// A different workgroup on each call, so that samples come evenly from all over the GPU.
    std::uint32_t next_workgroup();
    [[nodiscard]] std::uint32_t workgroups() const { return workgroups_; }

    gpu::Step step(const Walk& walk);

    /// For another shader that walks and reports in the same way. The next `time` checks it too.
    shared::ChaseArguments expect(const Walk& walk);
    [[nodiscard]] const gpu::Buffer& reports() const { return reports_; }

    /// Submits the steps and returns their times. Throws unless every walk expected since the last call was made.
    std::vector<double> time(const std::vector<gpu::Step>& steps);

private:
    Session* session_;
    gpu::Buffer reports_;
    gpu::Kernel kernel_;
    std::uint32_t workgroups_;
    std::uint32_t last_workgroup_ = 0;
    std::vector<Walk> expected_;
};

/// Whole rounds, and at least one.
std::uint64_t whole_rounds(std::uint64_t loads);

/// The short walk whose time is taken from a long one's, to cancel what every dispatch costs.
inline std::uint64_t short_walk_for(std::uint64_t long_loads) {
    return whole_rounds(long_loads / 8);
}

}  // namespace slotbench::benchmarks
