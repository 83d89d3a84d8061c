#pragma once

#include <compare>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/records.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::analysis {

/// What tells one entry of a result from the others. Path and direction are empty but for host-to-host results.
struct BenchmarkKey {
    std::string name;
    std::string path;
    std::string direction;

    auto operator<=>(const BenchmarkKey&) const = default;  // NOLINT(modernize-use-nullptr): the compiler's own 0
};

BenchmarkKey benchmark_key(const results::Benchmark& entry);

/// "net-stream peer-1", or the bare name of a GPU benchmark. A direction other than the usual one is added.
std::string key_text(const BenchmarkKey& key);

/// One benchmark's headline over all the runs of a pool that measured it.
struct Figure {
    BenchmarkKey key;
    std::vector<const results::Benchmark*> entries;  ///< never empty; all in one unit
    results::Point point;                            ///< the mean of the runs, with its interval and no samples
    double value = 0;                                ///< the same, and above zero
    std::size_t independent_runs = 0;                ///< copies of a file count once
    double within_variance = 0;                      ///< of one run's value, by its own interval
    double between_variance = 0;                     ///< of the runs' values
    bool published = false;
    Method method;
    std::vector<const Run*> runs;  ///< that of each entry; the earliest first
    /// The runs lie too far apart to be averaged. The value is then the middle run's, and the point has their range.
    bool disagree = false;
    const results::Warning* doubt = nullptr;  ///< why it is unreliable, if it is

    [[nodiscard]] const results::Benchmark& entry() const { return *entries.front(); }
    [[nodiscard]] const std::string& unit() const { return entry().unit; }
    [[nodiscard]] const results::BenchmarkSpec& spec() const { return results::spec_of(key.name); }
    [[nodiscard]] bool lower_is_better() const;
    /// The standard deviation from run to run that is assumed, as a share of the value.
    [[nodiscard]] double floor() const;
    /// The lowest and the highest run.
    [[nodiscard]] results::Interval extremes() const;
    /// The same figure from its newest run alone.
    [[nodiscard]] Figure newest_alone() const;
};

/// Runs that measured the same thing under the same conditions.
struct Pool {
    std::vector<const Run*> runs;  ///< never empty; the earliest first
    std::string label;
    std::vector<Figure> figures;  ///< the reliable ones, in the order run
    /// Each benchmark's newest unreliable headline, alone. These are to be shown with a mark, and never judged.
    std::vector<Figure> unreliable;
    std::set<const Run*> cleared;  ///< those of its runs whose faults a newer run no longer finds

    [[nodiscard]] const results::Result& result() const { return runs.front()->result; }
    /// The first figure of that name, or null.
    [[nodiscard]] const Figure* find(std::string_view name) const;
    /// The same, but null too where its runs disagree.
    [[nodiscard]] const Figure* find_steady(std::string_view name) const;
};

/// Names the benchmarks on which the pool's runs disagree, if there are any.
std::optional<results::Warning> disagreement_in(const Pool& pool);

/// Pools these runs, whether or not they agree.
Pool pool_of(std::vector<const Run*> runs);

/// Sorts runs of one group into pools: the slot nearest the CPU first, and then by time. Labels are made distinct.
std::vector<Pool> pools_of(std::vector<const Run*> runs);

/// Adds to labels that are the same whatever tells their pools apart.
void make_labels_distinct(std::span<Pool> pools);

/// A point's place on its curve: its size, load or time.
std::optional<double> position_of(const results::Point& point);

/// The measured points of a figure's curve in rising position, each the mean of the runs that have its size.
/// A curve by load or time is that of the newest run. Where the runs disagree, it is that of the middle one.
std::vector<results::Point> curve_of(const Figure& figure);

}  // namespace slotbench::analysis
