#pragma once

#include "chain.hpp"
#include "slotbench/results/result.hpp"
#include "work.hpp"

namespace slotbench::benchmarks {

inline constexpr std::string_view page_tables_step = "page tables";

struct Walk {
    Chain chain;
    std::uint64_t start_position = 0;
    std::uint64_t loads = 0;  ///< a multiple of shared::loads_per_round
    std::uint32_t warming = shared::warm_nothing;
    std::uint32_t workgroup = 0;
};

/// Selects the kind of load in the kernels that chase.
inline std::uint32_t variant_for(results::LoadKind loads) {
    return loads == results::LoadKind::vector ? 1 : 0;
}

/// For any kernel that walks and reports as the chase does. Chaser::time gives it its place among the reports.
shared::ChaseArguments arguments_for(const Walk& walk);

/// Has the GPU follow chains in one buffer, and checks where every walk ended against the host's own.
class Chaser {
public:
    Chaser(gpu::Device& device, const gpu::Buffer& chains, results::LoadKind loads);

    /// A different workgroup on each call, so that samples come evenly from all over the GPU.
    std::uint32_t next_workgroup();
    [[nodiscard]] std::uint32_t workgroups() const { return workgroups_; }

    [[nodiscard]] gpu::Step step(std::string_view name, const Walk& walk) const;
    [[nodiscard]] const gpu::Buffer* reports() const { return reports_.get(); }

    /// Submits the steps and returns their times. Throws unless every walk among them was made.
    gpu::StepTimes time(gpu::Steps steps);

private:
    gpu::Queue* queue_;
    const gpu::Buffer* chains_;
    std::unique_ptr<gpu::Buffer> reports_;
    std::uint32_t variant_;
    std::uint32_t workgroups_;
    std::uint32_t last_workgroup_ = 0;
};

/// Whole rounds, and at least one.
std::uint64_t whole_rounds(std::uint64_t loads);

/// The short walk whose time is taken from a long one's, to cancel what every dispatch costs.
inline std::uint64_t short_walk_for(std::uint64_t long_loads) {
    return whole_rounds(long_loads / 8);
}

}  // namespace slotbench::benchmarks
