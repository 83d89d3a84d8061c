#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "slotbench/host/numa.hpp"
#include "slotbench/suite/catalog.hpp"
#include "slotbench/suite/slot_watch.hpp"

namespace slotbench::suite {

struct Plan {
    std::vector<results::BenchmarkSpec> benchmarks;
    results::Options options = benchmarks::default_options();
    std::uint64_t seed = 0;
};

struct Observer {
    std::function<void(std::string_view benchmark, std::size_t index)> on_begin;
    std::function<void(const std::string& detail)> on_progress;
    /// After each benchmark, whatever became of it, and now and then in a long one. The result is whole and fit to
    /// save.
    std::function<void(const results::Result&)> on_finish;
};

/// Opens the device and runs the plan into `result`, bound to the node if there is one. A benchmark that fails is
/// recorded and the rest go on. On a request to stop, it records what was finished and throws Stopped.
void run_plan(const Plan& plan, const gpu::DeviceInfo& device, const std::optional<host::NumaNode>& node,
              SlotWatch& watch, const Observer& observer, results::Result& result);

}  // namespace slotbench::suite
