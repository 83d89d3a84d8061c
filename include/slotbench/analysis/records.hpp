#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/json.hpp"

namespace slotbench::analysis {

/// What the check that a run came from covered, and asked for.
struct CheckScope {
    std::size_t gpus_on_machine = 0;  ///< zero if unknown
    std::size_t gpus_checked = 0;
    bool together = false;  ///< the GPUs also worked at once, and in pairs
    results::Expectations expected;
};

/// A result and where it came from. Everything that analysis makes points into runs, which must outlive it.
struct Run {
    std::string file;
    results::Result result;
    results::Verdict verdict = results::Verdict::unknown;  ///< known where it came from a machine's check
    std::vector<std::string> packed_curves;                ///< see pack_curves
    std::optional<CheckScope> scope;

    /// A GPU that a check listed, and could not open or did not reach.
    [[nodiscard]] bool is_unmeasured() const { return scope && result.benchmarks.empty(); }
    [[nodiscard]] std::size_t gpus_on_machine() const { return scope ? scope->gpus_on_machine : 0; }
};

/// A machine's file. Its GPUs' results have moved to Records::runs.
struct SavedCheck {
    std::string file;
    results::MachineCheck check;
};

struct UnreadableFile {
    std::string file;
    std::string problem;
};

/// What a set of files holds.
struct Records {
    std::vector<Run> runs;
    std::vector<SavedCheck> checks;
    std::vector<UnreadableFile> unreadable;
};

/// A machine's file gives a run for each GPU, with the check's warnings on it; one that could not be opened gives a run
/// without benchmarks. An impossible headline gets a warning. Throws Error(bad_input) for a benchmark that stands
/// twice.
Records records_of(const std::string& file, results::SavedFile saved);

/// Drops the samples, and moves the curves from the benchmarks into a tenth of the memory, where points_of finds them.
void pack_curves(Run& run);

/// The curve of one of the run's benchmarks, packed or not.
std::vector<results::Point> points_of(const Run& run, const results::Benchmark& entry);

/// Nothing where the result has no time, or none in RFC 3339.
std::optional<std::chrono::sys_seconds> time_of(const results::Result& result);

/// The earliest first. Runs without a time come before all others, in the order given.
void sort_by_time(std::vector<const Run*>& runs);

/// The value of a measured point, unless no measurement could have given it: zero, negative or astronomic.
std::optional<double> usable_value(const results::Point& point);

/// The machine's name. Lacking one it is the file's, without the folder: a page may be published, and a path is
/// private.
std::string machine_name(const Run& run);

}  // namespace slotbench::analysis
