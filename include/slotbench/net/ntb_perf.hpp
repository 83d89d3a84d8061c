#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "slotbench/host/clocks.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/ntb_perf_text.hpp"
#include "slotbench/net/sweep.hpp"
#include "slotbench/results/result.hpp"

namespace slotbench::net {

/// The benchmark that this run belongs to, with no figures yet: ntb-perf-dma, ntb-perf-cpu, or ntb-perf where the
/// method is unknown.
results::Benchmark ntb_benchmark_for(const NtbPerfRun& run);

/// Sets the points, with one sample from each run, and the headline: 16 KiB chunks, else the largest. Where no run
/// succeeded, it sets the status and the reason instead.
void add_ntb_points(results::Benchmark& benchmark, std::span<const NtbPerfRun> runs);

/// One benchmark for each peer, direction and method in the saved output. Throws Error(bad_input).
results::Result import_ntb_perf(const std::string& file);

/// Reads --sizes. Throws Error(bad_input).
std::vector<std::uint64_t> parse_chunk_sizes(std::string_view list);

struct NtbRequest {
    std::optional<std::string> device;        ///< a PCI address
    std::optional<std::uint32_t> peer;        ///< an index; all peers if none
    std::vector<std::uint64_t> chunks_bytes;  ///< empty for the default
    std::uint32_t repeats = 5;
    host::Seconds timeout{30};  ///< of one run
    SysfsStandIn sysfs;
};

/// Drives the ntb_perf module and adds the benchmarks to `result`. Throws Error(no_device) where it is not ready,
/// and Stopped after recording what was finished. The module's parameters end as they began.
void run_ntb_perf(const NtbRequest& request, results::Result& result, const RunEvents& events);

}  // namespace slotbench::net
