#pragma once

#include <vector>

#include "slotbench/analysis/study.hpp"

namespace slotbench::analysis {

/// A headline that is worse than the limit allows, or a benchmark that has stopped working.
struct Breach {
    const Group* group = nullptr;
    const Pool* pool = nullptr;
    const results::Benchmark* failed = nullptr;  ///< null where the next two are set
    const Comparison* comparison = nullptr;
    const Difference* difference = nullptr;
};

/// Holds each headline to its baseline; `limit` is a share of that. A peer is expected to be slower than loopback.
/// Throws Error(bad_input) if there is nothing to check.
std::vector<Breach> breaches_of(const Study& study, double limit);

}  // namespace slotbench::analysis
