#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/benchmark.hpp"

namespace slotbench::benchmarks {

inline constexpr double default_precision = 0.005;

/// What the user chose.
struct Settings {
    bool quick = false;
    double precision = default_precision;
    std::vector<std::uint64_t> sizes_bytes;  ///< empty for each benchmark's own
    std::uint32_t stride_bytes = 128;
    bool linear_order = false;
    bool scalar_loads = false;
    bool write_combined = false;
    std::optional<std::uint32_t> host_memory_type;
    std::uint64_t seed = 0;
    bool probes = false;
    std::optional<std::string> probe_event;
    double soak_s = 0;
};

/// What benchmarks may ask of, and tell, the program around them.
struct Surroundings {
    std::function<void(const std::string&)> show_progress;
    /// The slot's link now. Call it while the GPU is busy.
    std::function<results::LinkState()> link_under_load;
    results::LinkState best_link;
    /// The sum of the PCIe error counters on the path.
    std::function<std::optional<std::uint64_t>()> pcie_errors;
    /// Saves a long benchmark as it stands.
    std::function<void(const results::Benchmark&)> checkpoint;
    std::optional<int> numa_node;  ///< that the run is bound to
};

}  // namespace slotbench::benchmarks
