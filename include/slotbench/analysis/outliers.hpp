#pragma once

#include <span>
#include <string>
#include <vector>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/pool.hpp"

// A fleet's health: each GPU by its own newest run, and against the GPUs in its position on like machines.

namespace slotbench::analysis {

inline constexpr std::size_t least_peers = 3;

struct SurveyLimits {
    std::optional<double> outlier_share;  ///< by default a tenth, or three times the benchmark's floor
    double stale_days = 30;               ///< behind the fleet's median
};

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

/// A benchmark on which a GPU could not be held to its peers.
struct Gap {
    std::string benchmark;
    std::string reason;  ///< "not measured", "measured another way", or the code of the warning that made it unreliable
};

/// From best to worst. The last two put the machine on the list to drain.
enum class Health { ok, warning, stale, unjudged, missing, fault };
std::string_view health_name(Health health);

struct GpuHealth {
    std::string machine;
    std::string address;       ///< empty for a fault of the whole machine, or a missing GPU whose place is unknown
    const Run* run = nullptr;  ///< its newest. For a GPU without one another GPU's; for a whole machine null
    Health health = Health::ok;
    std::vector<results::Warning> warnings;  ///< its own, the most serious first; no notes
    std::vector<Failure> failures;
    std::vector<Outlier> outliers;      ///< the worst first
    std::vector<Discrepancy> oddities;  ///< what most like machines have, and what this one has: link, BIOS, driver
    std::vector<Gap> gaps;
    std::optional<int> stale_days;
    bool judged = false;           ///< on at least one headline, or by `check`
    std::size_t gpus_present = 0;  ///< for a missing GPU: how many its machine has, and how many like machines have
    std::size_t gpus_usual = 0;
    bool has_slower_link = false;  ///< than like machines have in this position
    bool left_out = false;         ///< its machine's check counted it, but was confined to other GPUs

    [[nodiscard]] bool has_own_run() const { return run != nullptr && health != Health::missing && !left_out; }
};

struct Survey {
    std::vector<GpuHealth> gpus;     ///< by machine and address
    std::vector<std::string> drain;  ///< machines, the worst first
    std::span<const UnreadableFile> unreadable;
    std::vector<Failure> failures;
    std::vector<Outlier> outliers;  ///< the worst first
    std::size_t machines = 0;
    std::size_t judged_gpus = 0;
    std::size_t outlying_gpus = 0;
    std::vector<const Run*> unjudged;  ///< the newest run of each GPU that has a gap, or was not judged at all

    [[nodiscard]] bool is_empty() const { return judged_gpus == 0 && drain.empty(); }
    [[nodiscard]] bool passes() const { return drain.empty(); }
    /// Those that are not ok, the worst first.
    [[nodiscard]] std::vector<const GpuHealth*> troubled() const;
};

/// Published and host-to-host results take no part.
Survey survey_of(std::span<const Run> runs, std::span<const SavedCheck> checks = {},
                 std::span<const UnreadableFile> unreadable = {}, const SurveyLimits& limits = {});

}  // namespace slotbench::analysis
