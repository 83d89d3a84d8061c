#pragma once

#include "slotbench/benchmarks/hooks.hpp"
#include "slotbench/benchmarks/link_log.hpp"
#include "slotbench/gpu/device.hpp"
#include "slotbench/results/result.hpp"

namespace slotbench::benchmarks {

inline constexpr double default_precision_percent = 0.5;
/// Enough for a verdict, whose finest limit is 15 %. From here up, copies are timed in shorter bursts.
inline constexpr double coarse_precision_percent = 2;

/// Who does the work that is timed.
enum class Worker { gpu, cpu_over_link, cpu_alone };

/// How hard to try for the precision that was asked for.
struct Effort {
    double budget_s;  ///< at the default precision; a finer one gets more
    std::size_t samples_for_precision = 16;
    Worker worker = Worker::gpu;
    bool is_headline = true;

    [[nodiscard]] constexpr Effort by(Worker other) const {
        return {budget_s, samples_for_precision, other, is_headline};
    }
};
inline constexpr Effort curve_effort{.budget_s = 0.015, .is_headline = false};
inline constexpr Effort headline_effort{0.15};

/// A headline that is sampled in two rounds gives each half of its time. An extra round has no curve.
enum class Turn { only, own, extra };

class WarmUp;

/// Turns samples into points, on a GPU that it keeps awake.
class Sampler {
public:
    Sampler(gpu::Device& device, const results::Options& options, const Hooks& hooks);
    ~Sampler();

    /// Samples until the interval is narrow enough or the time is up. `take` gives one or more samples, or none where
    /// noise has made a difference of two times meaningless.
    results::Point sample(Effort effort, const std::function<std::vector<double>()>& take);

    /// Adds a point for each size that the user asked for, else for each doubling from `smallest_bytes` to 256 MiB.
    /// A size that cannot be held or measured is skipped with the reason.
    void sweep_sizes(results::Benchmark& out, std::uint64_t smallest_bytes,
                     const std::function<results::Point(std::uint64_t size_bytes)>& measure) const;

    /// Brings the link and the clocks out of idle, if the GPU has rested since it last worked.
    void wake();

    /// Does timed work of the CPU's, and returns its time, while the GPU runs a kernel that stays in its own cache.
    /// Otherwise the GPU would slow its link and its memory down.
    double keeping_gpu_awake(const std::function<double()>& time_ns);

    Turn turn = Turn::only;
    /// As the last headline ended, where they can be read. Their reader may clear them.
    std::optional<results::GpuClocks> gpu_clocks;
    /// The slot's link, read at the end of each point, before it can go idle. Its reader may clear it.
    LinkLog link_log;

private:
    void note_gpu_state(Effort effort);

    gpu::Device* device_;
    const results::Options* options_;
    const Hooks* hooks_;
    std::unique_ptr<WarmUp> warm_up_;
    double last_cpu_work_ns_ = 0;
};

}  // namespace slotbench::benchmarks
