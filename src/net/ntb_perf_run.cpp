#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "kernel_files.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/ntb_perf.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::net {
namespace {

constexpr std::uint64_t largest_chunk_bytes = std::uint64_t{1} << max_chunk_order;

/// The device's folder in debugfs.
host::Path choose_ntb(const NtbRequest& request) {
    const auto folder = sysfs_root(request.sysfs) / "kernel/debug/ntb_perf";
    std::vector<std::string> names;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        names.push_back(host::path_text(entry.path().filename()));
    }
    if (names.empty()) {
        throw Error(ExitCode::no_device,
                    fmt::format("no NTB is under {}. This needs Linux, root, debugfs, and `modprobe ntb_perf` on both "
                                "hosts in place of ntb_transport. To read saved output, use --import.",
                                host::path_text(folder)));
    }
    std::ranges::sort(names);
    if (request.device ? !std::ranges::binary_search(names, *request.device) : names.size() > 1) {
        throw Error(ExitCode::bad_input, fmt::format("choose an NTB with --device: {}.", fmt::join(names, ", ")));
    }
    return folder / host::path_from(request.device.value_or(names.front()));
}

/// Enough chunks to time, in a run that stays short: from 16 MiB to 256 MiB.
std::uint32_t total_order_for(std::uint32_t chunk_order) {
    return std::clamp(chunk_order + 14, 24U, 28U);
}

class NtbSweep {
public:
    NtbSweep(const NtbRequest& request, const RunEvents& events)
        : request_(request),
          events_(events),
          folder_(choose_ntb(request)),
          peers_(parse_ntb_perf_info(host::read_attribute(folder_ / "info").value_or(""))) {
        peers_.resize(std::max<std::size_t>(peers_.size(), 1));
        if (request.peer >= peers_.size()) {
            throw Error(ExitCode::bad_input, fmt::format("there is no peer {}. This NTB's last is {}.",
                                                         request.peer.value_or(0), peers_.size() - 1));
        }
        refuse_what_cannot_work();
        record_.driver = "ntb_perf";
        add_pci_path(record_, host::path_text(folder_.filename()), request.sysfs);
        parameters_ = borrow_parameters(sysfs_root(request.sysfs) / "module/ntb_perf/parameters",
                                        {"chunk_order", "total_order", "use_dma"});
    }

    void run(results::Result& result) {
        for (std::uint32_t peer = 0; peer < peers_.size(); ++peer) {
            if (request_.peer.value_or(peer) != peer) {
                continue;
            }
            for (const bool use_dma : {false, true}) {
                result.benchmarks.push_back(measure({.peer = peer, .use_dma = use_dma}));
                host::throw_if_stopped();
                events_.result_grew();
            }
        }
    }

private:
    void refuse_what_cannot_work() const {
        const auto lockdown = host::read_attribute(sysfs_root(request_.sysfs) / "kernel/security/lockdown");
        if (lockdown && lockdown->find("[none]") == std::string::npos) {
            throw Error(ExitCode::no_device,
                        "the kernel is locked down, which closes ntb_perf's files even to root. Turn off Secure Boot, "
                        "or measure the link with ntb_netdev and `slotbench net run`.");
        }
        // The module asks kmalloc for a whole window. Where that fails, its test never ends.
        for (std::uint32_t peer = 0; peer < peers_.size(); ++peer) {
            if (const auto window = peers_[peer].window_bytes.value_or(0);
                request_.peer.value_or(peer) == peer && window > 4 * MiB) {
                throw Error(ExitCode::no_device,
                            fmt::format("ntb_perf hangs on a memory window above 4 MiB, and this one holds {}. Load it "
                                        "again on both hosts with `modprobe ntb_perf max_mw_size=0x400000`.",
                                        format_size(window)));
            }
        }
    }

    results::Benchmark measure(NtbPerfRun labels) {
        auto benchmark = ntb_benchmark_for(labels);
        benchmark.net_interface = record_;
        events_.begin_step(fmt::format("{} on {}", benchmark.name, benchmark.path));
        const auto window_bytes = peers_[labels.peer].window_bytes.value_or(0);
        std::vector<NtbPerfRun> runs;
        std::vector<results::Point> too_large;
        std::string failure;
        try {
            for (const auto chunk_bytes :
                 request_.chunks_bytes.empty() ? doubling_sizes(512, largest_chunk_bytes) : request_.chunks_bytes) {
                labels.chunk_bytes = chunk_bytes;
                if (window_bytes > 0 && chunk_bytes > window_bytes) {  // ntb_perf would use smaller chunks, silently
                    too_large.push_back(results::skipped_point(
                        chunk_bytes, "the memory window holds only " + format_size(window_bytes)));
                } else {
                    repeat(labels, runs);
                }
            }
        } catch (const Error& error) {
            failure = error.what();
        }
        add_ntb_points(benchmark, runs);
        benchmark.points.insert(benchmark.points.end(), too_large.begin(), too_large.end());
        if (!failure.empty() || runs.empty()) {
            benchmark.status = failure.empty() ? results::Status::skipped : results::Status::failed;
            benchmark.reason = failure.empty() ? too_large.front().reason : failure;
            benchmark.headline.reset();
        }
        return benchmark;
    }

    void repeat(const NtbPerfRun& labels, std::vector<NtbPerfRun>& runs) {
        const auto chunk_bytes = labels.chunk_bytes.value_or(1);
        const auto order = static_cast<std::uint32_t>(std::countr_zero(chunk_bytes));
        events_.show_detail(format_size(chunk_bytes));
        parameters_->set("total_order", std::to_string(total_order_for(order)));
        parameters_->set("chunk_order", std::to_string(order));
        parameters_->set("use_dma", labels.use_dma == true ? "Y" : "N");
        for (std::uint32_t count = 0; count < request_.repeats; ++count) {
            auto run = run_once(labels.peer);
            if (!run.error_number && threads_.value_or(run.threads) != run.threads) {
                throw Error(ExitCode::failed, "another program changed threads_count during the sweep");
            }
            run.chunk_bytes = labels.chunk_bytes;
            run.use_dma = labels.use_dma;
            runs.push_back(run);
            if (run.error_number) {
                return;
            }
            threads_ = run.threads;
        }
    }

    [[nodiscard]] NtbPerfRun run_once(std::uint32_t peer) const {
        std::vector<NtbPerfRun> runs;
        try {
            runs = parse_ntb_perf_runs(ask_kernel_file(folder_ / "run", fmt::format("{}\n", peer), request_.timeout));
        } catch (const Stopped&) {
            throw;
        } catch (const Error& error) {
            throw Error(ExitCode::failed,
                        fmt::format("ntb_perf's test failed: {}. {}", error.what(),
                                    peers_[peer].link_up ? "Check that no other test runs, or raise --timeout"
                                                         : "The link is down: load ntb_perf on the other host too"));
        }
        parameters_->check_unchanged();
        const auto threads = parse_integer<std::uint32_t>(host::read_attribute(folder_ / "threads_count").value_or(""));
        if (runs.size() != 1 || (!runs.front().error_number && threads && runs.front().threads != *threads)) {
            throw Error(ExitCode::failed, "ntb_perf did not report one result for each of its threads");
        }
        return runs.front();
    }

    const NtbRequest& request_;
    const RunEvents& events_;
    host::Path folder_;
    std::vector<NtbPerfPeer> peers_;
    results::NetInterface record_;
    std::optional<std::uint32_t> threads_;  ///< of the tests so far
    std::unique_ptr<BorrowedParameters> parameters_;
};

}  // namespace

std::vector<std::uint64_t> parse_chunk_sizes(std::string_view list) {
    auto sizes = parse_size_list(list);
    for (const auto size : sizes) {
        if (!std::has_single_bit(size) || size > largest_chunk_bytes) {
            throw Error(ExitCode::bad_input, fmt::format("ntb_perf's chunks are powers of two up to {}, and {} is not.",
                                                         format_size(largest_chunk_bytes), format_size(size)));
        }
    }
    return sizes;
}

void run_ntb_perf(const NtbRequest& request, results::Result& result, const RunEvents& events) {
    result.options.sizes_bytes = request.chunks_bytes;
    NtbSweep(request, events).run(result);
}

}  // namespace slotbench::net
