#pragma once

#include <string_view>
#include <vector>

#include "slotbench/analysis/difference.hpp"
#include "slotbench/analysis/pool.hpp"

namespace slotbench::analysis {

/// The benchmark that answers "what does this slot cost?".
inline constexpr std::string_view main_benchmark = "gpu-host-latency";

/// What sets the two sides apart. Only with `slot` is a difference a slot's cost.
enum class Contrast { slot, same_slot, no_link, gpu_model, machine, net_runs, net_paths };

std::string_view contrast_name(Contrast contrast);

struct Comparison {
    const Pool* baseline = nullptr;
    const Pool* other = nullptr;
    std::string baseline_label;
    std::string other_label;
    Contrast contrast = Contrast::slot;
    std::vector<Difference> differences;
    std::vector<results::Warning> warnings;

    /// The first difference in the benchmark of that name, or null.
    [[nodiscard]] const Difference* find(std::string_view name) const;
};

struct ChipsetStep {
    bool whole = false;  ///< the baseline lies behind no part of the chipset
    std::optional<std::uint32_t> hops;
};

/// Nothing unless chipset hops are all that the other slot adds to the baseline's path: no switch, no tunnel,
/// and no degraded link on either side.
std::optional<ChipsetStep> chipset_step(const Comparison& comparison);
bool shows_whole_chipset(const Comparison& comparison);

/// Every headline that both pools have.
Comparison compare_pools(const Pool& baseline, const Pool& other);

/// The paths of a host-to-host pool: each against loopback, and the first few against each other.
std::vector<Comparison> compare_paths(const Pool& pool);

}  // namespace slotbench::analysis
