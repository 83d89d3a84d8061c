#pragma once

#include <span>
#include <string>
#include <vector>

#include "slotbench/analysis/pool.hpp"

namespace slotbench::analysis {

inline constexpr std::size_t least_peers = 3;

/// A headline that is far worse than those of the GPUs in the same position on like machines.
struct Outlier {
    const Run* run = nullptr;
    const results::Benchmark* benchmark = nullptr;
    double value = 0;
    double median = 0;
    double median_deviation = 0;  ///< the MAD, unscaled
    std::size_t peers = 0;        ///< this GPU included
    double worse_by = 0;          ///< as a share of the median

    /// How many times slower than the median, which ranks latency and bandwidth on one scale.
    [[nodiscard]] double slowdown() const { return value > median ? value / median : median / value; }
};

/// A benchmark whose newest run on some GPU failed or damaged data.
struct Failure {
    const Run* run = nullptr;
    const results::Benchmark* benchmark = nullptr;
};

struct Survey {
    std::vector<Failure> failures;
    std::vector<Outlier> outliers;  ///< the worst first
    std::size_t judged_gpus = 0;
    std::size_t outlying_gpus = 0;
    std::vector<const Run*> unjudged;  ///< a run of each GPU that has no headline with enough peers

    [[nodiscard]] bool is_empty() const { return judged_gpus == 0 && failures.empty(); }
    [[nodiscard]] bool passes() const { return outliers.empty() && failures.empty(); }
};

/// Judges each GPU by its newest run of each benchmark. Published and host-to-host results take no part.
Survey survey_of(std::span<const Run> runs);

}  // namespace slotbench::analysis
