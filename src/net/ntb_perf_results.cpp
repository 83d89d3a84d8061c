#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/net/ntb_perf.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::net {
namespace {

constexpr int linux_no_such_device = 19;

results::Point ntb_point_of(std::span<const NtbPerfRun> runs) {
    results::Point point;
    const auto failed = std::ranges::find_if(runs, [](const NtbPerfRun& run) { return run.error_number.has_value(); });
    if (failed == runs.end()) {
        std::vector<double> rates(runs.size());
        std::ranges::transform(runs, rates.begin(), &NtbPerfRun::gbit_per_s);
        point = results::point_from(rates);
    } else if (failed->use_dma == true && failed->error_number == linux_no_such_device) {
        point = {.status = results::Status::skipped, .reason = "ntb_perf found no DMA channel"};
    } else {
        point = {.status = results::Status::failed,
                 .reason = fmt::format("ntb_perf reported error status {}", -failed->error_number.value_or(0))};
    }
    point.size_bytes = runs.front().chunk_bytes;
    return point;
}

}  // namespace

results::Benchmark ntb_benchmark_for(const NtbPerfRun& run) {
    auto benchmark = results::blank_benchmark(
        results::spec_of(!run.use_dma ? "ntb-perf" : (*run.use_dma ? "ntb-perf-dma" : "ntb-perf-cpu")));
    benchmark.path = peer_path_name(run.peer);
    benchmark.direction = run.from_remote ? server_to_client : client_to_server;
    benchmark.headline_meaning.clear();
    return benchmark;
}

void add_ntb_points(results::Benchmark& benchmark, std::span<const NtbPerfRun> runs) {
    std::map<std::optional<std::uint64_t>, std::vector<NtbPerfRun>> by_chunk;
    for (const auto& run : runs) {
        by_chunk[run.chunk_bytes].push_back(run);
    }
    for (const auto& [chunk_bytes, alike] : by_chunk) {
        const auto point = ntb_point_of(alike);
        if (point.value && !(benchmark.headline && benchmark.headline->size_bytes == 16 * KiB)) {
            benchmark.headline = point;
            auto record = benchmark.net_interface.value_or(results::NetInterface{.driver = "ntb_perf"});
            record.ntb_perf_threads = alike.front().threads;
            benchmark.net_interface = std::move(record);
            benchmark.headline_meaning = fmt::format("writes to the peer's memory in chunks of {}, by {} thread{}",
                                                     chunk_bytes ? format_size(*chunk_bytes) : "unknown size",
                                                     alike.front().threads, alike.front().threads == 1 ? "" : "s");
        }
        if (!point.value && benchmark.status != results::Status::failed) {
            benchmark.status = point.status;
            benchmark.reason = point.reason;
        }
        if (chunk_bytes) {
            benchmark.points.push_back(point);
        }
    }
    if (benchmark.headline) {
        benchmark.status = results::Status::measured;
        benchmark.reason.clear();
    }
}

results::Result import_ntb_perf(const std::string& file) {
    std::map<std::tuple<std::uint32_t, bool, std::optional<bool>>, std::vector<NtbPerfRun>> groups;
    try {
        for (const auto& run : parse_ntb_perf_runs(decode_text(host::read_file(host::path_from(file), 4 * MiB)))) {
            groups[{run.peer, run.from_remote, run.use_dma}].push_back(run);
        }
        if (groups.empty()) {
            throw Error(ExitCode::bad_input,
                        "it holds no result of ntb_perf. Save the debugfs file `run` after a test");
        }
    } catch (const Error& error) {
        throw Error(ExitCode::bad_input, fmt::format("cannot import {}: {}.", file, error.what()));
    }
    auto result = results::begin_result();
    result.platform.name = "imported";  // the machine that reads the file need not be the one that made it
    result.warnings.push_back({"imported",
                               "These figures were read from saved output of ntb_perf, which says nothing of the "
                               "machine or the time. Name them with --platform and --machine."});
    for (const auto& group : groups) {
        const auto& runs = group.second;
        const auto differs = [&](const NtbPerfRun& run) {
            return !run.error_number && run.threads != runs.front().threads;
        };
        if (std::ranges::any_of(runs, differs)) {
            throw Error(ExitCode::bad_input,
                        fmt::format("cannot import {}: its runs differ in their number of threads, "
                                    "so they are no repeats. Save each kind in a file of its own.",
                                    file));
        }
        add_ntb_points(result.benchmarks.emplace_back(ntb_benchmark_for(runs.front())), runs);
    }
    return result;
}

}  // namespace slotbench::net
