#pragma once

#include "slotbench/benchmarks/session.hpp"

// Each benchmark fills `out` as it goes, the headline first, so that an interrupted one keeps what it finished.
// It throws Unsupported where it cannot run, and any other Error where its work failed a check. None prints.

namespace slotbench::benchmarks {

using Measure = void(Session& session, results::Benchmark& out);

#define GPU_BENCHMARK(function, ...) Measure function;
#define NET_BENCHMARK(...)
#include "slotbench/results/benchmark_rows.hpp"
#undef GPU_BENCHMARK
#undef NET_BENCHMARK

}  // namespace slotbench::benchmarks
