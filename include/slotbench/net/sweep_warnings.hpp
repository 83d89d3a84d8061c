#pragma once

#include <optional>

#include "slotbench/results/benchmark.hpp"

namespace slotbench::net {

/// Adds the reasons for care that a host-to-host benchmark's own figures give. `busy_cpus` is what other work was
/// using just before it.
void add_warnings(results::Benchmark& benchmark, std::optional<double> busy_cpus);

}  // namespace slotbench::net
