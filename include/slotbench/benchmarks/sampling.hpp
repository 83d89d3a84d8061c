#pragma once

#include <functional>
#include <vector>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// How hard to try for the precision that was asked for.
struct Effort {
    double budget_s;  ///< at the default precision; a finer one gets more
    std::size_t samples_for_precision = 16;
    bool wakes_gpu = true;
};
inline constexpr Effort curve_effort{0.015};
inline constexpr Effort headline_effort{0.15};

/// Takes one or more samples. It may return none, where noise has made a difference of two times meaningless.
using TakeSamples = std::function<std::vector<double>()>;

/// Samples until the interval is narrow enough or the time is up.
results::Point sample_point(Session& session, Effort effort, const TakeSamples& take);

/// Adds a point for each size that the user asked for, else for each doubling from `smallest_bytes` to 256 MiB.
/// A size that cannot be held or measured is skipped with the reason.
void sweep_sizes(Session& session, results::Benchmark& out, std::uint64_t smallest_bytes,
                 const std::function<results::Point(std::uint64_t size_bytes)>& measure);

/// The sizes of that sweep.
std::vector<std::uint64_t> sizes_to_sweep(const Settings& settings, std::uint64_t smallest_bytes);

/// How much work takes about `target_ns`. It starts small and at most multiplies by eight, so that no GPU, however
/// slow, is held long.
std::uint64_t calibrate(double target_ns, std::uint64_t least, std::uint64_t most,
                        const std::function<double(std::uint64_t amount)>& time_ns);

/// Does `total` units of untimed work in as many submissions as keep each one short.
void run_in_pieces(std::uint64_t total, const std::function<void(std::uint64_t first, std::uint64_t count)>& run);

/// Throws Error(failed): the work did not happen as asked, so its time means nothing.
[[noreturn]] void reject_work(const std::string& what_was_seen);

}  // namespace slotbench::benchmarks
