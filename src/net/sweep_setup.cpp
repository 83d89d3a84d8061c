#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "slotbench/host/machine.hpp"
#include "slotbench/net/sweep.hpp"

namespace slotbench::net {

std::vector<Kind> kinds_named(const std::vector<std::string>& names) {
    std::vector<Kind> kinds;
    for (const auto& name : names) {
        const auto* found = std::ranges::find(benchmark_of_kind, name);
        if (found == benchmark_of_kind.end()) {
            throw Error(ExitCode::bad_input,
                        fmt::format("--only takes net-stream, net-round-trip or net-raw, and not '{}'.", name));
        }
        if (const auto kind = static_cast<Kind>(found - benchmark_of_kind.begin());
            std::ranges::count(kinds, kind) == 0) {
            kinds.push_back(kind);
        }
    }
    return kinds;
}

std::vector<std::uint64_t> parse_message_sizes(std::string_view list) {
    auto sizes = parse_size_list(list);
    if (sizes.back() > max_message_bytes) {
        throw Error(ExitCode::bad_input,
                    fmt::format("a message holds at most {}. Give smaller --sizes.", format_size(max_message_bytes)));
    }
    return sizes;
}

results::Result begin_result(const SysfsStandIn& sysfs) {
    auto result = results::begin_result();
    result.platform = host::describe_platform(sysfs);
    if (sysfs) {
        result.source = results::Source::simulated;
        result.warnings.push_back({"simulated", "This is a simulation: the devices are those of a stand-in for /sys."});
    }
    return result;
}

std::vector<std::string> failed_paths(const results::Result& result) {
    std::set<std::string> paths;
    std::vector<std::string> sentences;
    for (const auto& benchmark : result.benchmarks) {
        const auto point = std::ranges::find(benchmark.points, results::Status::failed, &results::Point::status);
        const bool whole = benchmark.status == results::Status::failed;
        if ((whole || point != benchmark.points.end()) && paths.insert(benchmark.path).second) {
            sentences.push_back(fmt::format("{}: {}.", benchmark.path, whole ? benchmark.reason : point->reason));
        }
    }
    return sentences;
}

}  // namespace slotbench::net
