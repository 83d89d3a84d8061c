#pragma once

#include "slotbench/base/error.hpp"
#include "slotbench/results/result.hpp"

// Measuring code records facts, and this one pure step says what they mean.

namespace slotbench::analysis {

/// The result with the warnings that its facts call for, and each peak's share of the link. Judging twice adds nothing.
results::Result judged(results::Result result);

/// What `run` exits with for a judged result.
ExitCode exit_code_of(const results::Result& result);

/// Of two runs' codes: a failed measurement outweighs a missed expectation.
inline ExitCode worse_of(ExitCode first, ExitCode second) {
    return first == ExitCode::failed || second == ExitCode::done ? first : second;
}

/// The run's one ceiling: the narrowest link of its path under load. Unknown for a tunnel or a placeholder link.
results::LinkState ceiling_of(const results::Result& result);

/// What that would be if every link ran at the best that both its ends allow.
results::LinkState healthy_ceiling_of(const results::Result& result);

/// About the most that copies reach on such a link, once packet headers and flow control have had their share.
std::optional<double> expected_gb_per_s(const results::LinkState& link);

/// Of the links that stayed under load below what both their ends allow, the one that carried least.
std::optional<results::PathLink> degraded_link(const results::Result& result);

}  // namespace slotbench::analysis
