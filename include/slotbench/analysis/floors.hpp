#pragma once

#include <string_view>

namespace slotbench::analysis {

/// The standard deviation of a benchmark's headline from one run to the next, as a share of its value. It stands in
/// for the spread between runs where there are too few to measure that.
double run_to_run_floor(std::string_view benchmark);

}  // namespace slotbench::analysis
