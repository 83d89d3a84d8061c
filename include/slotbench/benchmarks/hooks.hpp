#pragma once

#include <functional>

#include "slotbench/results/benchmark.hpp"

namespace slotbench::benchmarks {

/// What benchmarks may ask of, and tell, the program around them.
struct Hooks {
    std::function<void(const std::string&)> show_progress;
    /// The slot's link now. Call it while the GPU is busy.
    std::function<results::LinkState()> link_under_load;
    results::LinkState best_link;
    std::function<results::GpuClocks()> gpu_clocks = [] { return results::GpuClocks{}; };
    /// The sum of the PCIe error counters on the path.
    std::function<std::optional<std::uint64_t>()> pcie_errors;
    /// Saves a long benchmark as it stands.
    std::function<void(const results::Benchmark&)> checkpoint;
};

}  // namespace slotbench::benchmarks
