#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/net/endpoint.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/transfer.hpp"
#include "slotbench/results/result.hpp"

namespace slotbench::net {

/// How a run tells its caller where it is.
struct RunEvents {
    std::function<void(const std::string& step)> begin_step;
    std::function<void(const std::string& detail)> show_detail;
    /// A line that should stay on the screen. It may name an address, which a result must not.
    std::function<void(const std::string& line)> remark;
    /// A benchmark has been added to the result.
    std::function<void()> result_grew;
};

inline constexpr const char* client_to_server = "client-to-server";
inline constexpr const char* server_to_client = "server-to-client";

struct SweepRequest {
    std::vector<Endpoint> peers;
    std::optional<std::string> token;
    std::vector<Kind> kinds{Kind::stream, Kind::round_trip, Kind::raw};
    std::vector<std::uint64_t> sizes_bytes;  ///< empty for the default; a headline's size is always measured
    std::optional<Seconds> duration;         ///< of each point
    Seconds timeout{10};
    bool quick = false;
    bool reverse = false;
    bool no_delay = false;
    SysfsStandIn sysfs;
};

/// These read --only and --sizes. They throw Error(bad_input).
std::vector<Kind> kinds_named(const std::vector<std::string>& names);
std::vector<std::uint64_t> parse_message_sizes(std::string_view list);

/// An empty result for this machine, marked as simulated if sysfs is a stand-in.
results::Result begin_result(const SysfsStandIn& sysfs);

/// A sentence for each path that failed.
std::vector<std::string> failed_paths(const results::Result& result);

/// "peer-1" for the first.
std::string peer_path_name(std::size_t index);

/// Measures loopback, each peer alone, and then all peers at once, and adds the benchmarks to `result`. A path that
/// fails is recorded as such, and the others go on. Throws Stopped after recording what was finished.
void run_sweep(const SweepRequest& request, results::Result& result, const RunEvents& events);

/// Adds the reasons for care that a host-to-host benchmark's own figures give. `busy_cpus` is what other work was
/// using just before it.
void add_warnings(results::Benchmark& benchmark, std::optional<double> busy_cpus);

}  // namespace slotbench::net
