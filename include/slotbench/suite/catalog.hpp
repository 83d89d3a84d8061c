#pragma once

#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::suite {

/// The function that the table's row names. Null for a benchmark that `slotbench run` does not have.
benchmarks::Measure* measure_function(std::string_view name);

/// Those named, once each; with none named, the default set, or the soak alone if one was asked for.
/// Throws Error(bad_input) for a name that `slotbench run` does not have.
std::vector<results::BenchmarkSpec> select_benchmarks(const std::vector<std::string>& names, bool with_soak);

}  // namespace slotbench::suite
