#pragma once

#include <vector>

#include "slotbench/analysis/study.hpp"

namespace slotbench::analysis {

/// A headline that is worse than the limit allows, or a benchmark that has stopped working.
struct Breach {
    const Group* group = nullptr;
    const Pool* pool = nullptr;
    // One of three: a benchmark that failed; a figure whose newest run fell behind its first; a difference.
    const results::Benchmark* failed = nullptr;
    const Figure* drifted = nullptr;
    const Comparison* comparison = nullptr;
    const Difference* difference = nullptr;
    double worse_by = 0;
};

bool is_above(double worse_by, double limit);

/// A limit cannot be checked on a headline that no measurement gives. Throws Error(bad_input), naming the first.
void require_possible_values(std::span<const Run> runs);

/// Holds each headline to its baseline; `limit` is a share of that. A peer is expected to be slower than loopback.
/// Throws Error(bad_input) if there is nothing to check.
std::vector<Breach> breaches_of(const Study& study, double limit);

}  // namespace slotbench::analysis
