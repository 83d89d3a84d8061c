#include "slotbench/net/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "peer.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/net/server.hpp"
#include "slotbench/net/system.hpp"
#include "slotbench/net/token.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::net {
namespace {

constexpr Seconds headline_duration{1};
constexpr Seconds curve_duration{0.35};

/// A server on a thread of this process, for the loopback baseline. Nobody else has its token.
class OwnServer {
public:
    explicit OwnServer(const SweepRequest& request)
        : server_({.endpoint = {"127.0.0.1", 0}, .token = token_, .timeout = request.timeout, .sysfs = request.sysfs}),
          running_(std::async(std::launch::async, [this] { server_.run(); })) {}
    ~OwnServer() { server_.stop(); }
    OwnServer(const OwnServer&) = delete;
    OwnServer& operator=(const OwnServer&) = delete;

    [[nodiscard]] Endpoint endpoint() const { return server_.endpoint(); }
    [[nodiscard]] const std::string& token() const { return token_; }

private:
    std::string token_ = random_text();
    Server server_;
    std::future<void> running_;
};

/// A way to a server. Once it has failed, it keeps the reason in place of the peer.
struct SweepPath {
    std::string name;
    std::unique_ptr<Peer> peer;
    std::string failure;
    bool dispensable = false;  ///< its failure is only a skip
    std::optional<results::NetInterface> record;
    std::optional<double> busy_cpus;

    /// Does the work unless the path has failed, and makes an Error its failure.
    template <class Work>
    void attempt(Work work) {
        try {
            if (failure.empty()) {
                work();
            }
        } catch (const Stopped&) {
            throw;
        } catch (const Unsupported&) {
            throw;
        } catch (const Error& error) {
            failure = error.what();
            peer.reset();
        }
    }
};

/// Keeps the other transfers from waiting for one that has failed.
class ReleaseAtEnd {
public:
    explicit ReleaseAtEnd(CommonStart& start) : start_(start) {}
    ~ReleaseAtEnd() { start_.release(); }
    ReleaseAtEnd(const ReleaseAtEnd&) = delete;
    ReleaseAtEnd& operator=(const ReleaseAtEnd&) = delete;

private:
    CommonStart& start_;
};

/// The paths that one benchmark loads at the same time.
using PathGroup = std::span<SweepPath>;

std::uint64_t headline_size_of(Kind kind) {
    return kind == Kind::round_trip ? 1 : 16 * KiB;
}

std::string headline_meaning_of(Kind kind, bool together) {
    if (kind == Kind::round_trip) {
        return fmt::format("the median round trip of 1 byte{}", together ? ", to the slowest peer" : "");
    }
    return fmt::format("16 KiB messages, counted at the receiver{}", together ? " and summed over the peers" : "");
}

void throw_if_failed(PathGroup group) {
    for (const auto& path : group) {
        if (path.dispensable) {
            throw Unsupported(path.failure);
        }
        if (!path.failure.empty()) {
            throw Error(ExitCode::failed,
                        group.size() == 1 ? path.failure : "it needs " + path.name + ", which failed");
        }
    }
}

/// The interface, if the whole group has the same one.
std::optional<results::NetInterface> record_for(PathGroup group, Kind kind, bool no_delay) {
    auto record = group.front().record;
    for (const auto& path : group.subspan(1)) {
        if (!record || !path.record || path.record->name != record->name) {
            return std::nullopt;
        }
        if (path.record->server_ntb != record->server_ntb) {
            record->server_ntb.reset();
        }
    }
    if (record && kind == Kind::raw) {
        record->congestion_control.clear();
    } else if (record) {
        record->no_delay = kind == Kind::round_trip || no_delay;
    }
    return record;
}

class Sweep {
public:
    Sweep(const SweepRequest& request, results::Result& result, const RunEvents& events)
        : request_(request), result_(result), events_(events), paths_(1 + request.peers.size()) {}

    void run() {
        connect();
        for (auto& path : paths_) {
            path.attempt([&] { path.busy_cpus = path.peer->busy_cpus(); });
            run_benchmarks({&path, 1}, path.name);
        }
        if (request_.peers.size() > 1) {
            run_benchmarks(PathGroup(paths_).subspan(1), "all-peers");
        }
    }

private:
    /// All at the start, so that a server with --once sees one client throughout.
    void connect() {
        paths_.front().name = "loopback";
        paths_.front().attempt([&] {
            own_server_.emplace(request_);
            open(paths_.front(), own_server_->endpoint(), own_server_->token());
        });
        if (!paths_.front().failure.empty()) {
            paths_.front().failure = "the loopback interface cannot be used. Bring it up";
            paths_.front().dispensable = !request_.peers.empty();
        }
        for (std::size_t index = 0; index < request_.peers.size(); ++index) {
            auto& path = paths_[index + 1];
            path.name = peer_path_name(index);
            path.attempt([&] { open(path, request_.peers[index], request_.token); });
            events_.remark(fmt::format("{} is {}{}", path.name, request_.peers[index].text(),
                                       path.peer ? "" : ", which cannot be used; the other paths go on"));
            keep_peers_alive();
        }
    }

    void open(SweepPath& path, const Endpoint& endpoint, const std::optional<std::string>& token) {
        auto peer = std::make_unique<Peer>(endpoint, token, request_.timeout, request_.sysfs);
        auto& record = path.record.emplace(peer->describe_interface());
        const auto twin = std::ranges::find_if(
            paths_, [&](const SweepPath& other) { return other.peer && other.peer->identity() == peer->identity(); });
        record.same_server_as = twin == paths_.end() ? "" : twin->name;
        if (peer->is_simulated() && result_.source != results::Source::simulated) {
            result_.source = results::Source::simulated;
            result_.warnings.push_back(
                {"simulated",
                 fmt::format("This is a simulation: the devices of {} are those of a stand-in for /sys.", path.name)});
        }
        path.peer = std::move(peer);
    }

    void keep_peers_alive() {
        for (auto& path : paths_) {
            if (path.peer) {
                path.attempt([&] { path.peer->keep_alive(); });
            }
        }
    }

    void run_benchmarks(PathGroup group, const std::string& path_name) {
        for (const auto kind : request_.kinds) {
            auto benchmark =
                results::blank_benchmark(results::spec_of(benchmark_of_kind.at(static_cast<std::size_t>(kind))));
            benchmark.path = path_name;
            benchmark.direction = request_.reverse ? server_to_client : client_to_server;
            benchmark.headline_meaning = headline_meaning_of(kind, group.size() > 1);
            benchmark.clock = "host";
            benchmark.net_interface = record_for(group, kind, request_.no_delay);
            const host::Stopwatch stopwatch;
            try {
                throw_if_failed(group);
                events_.begin_step(fmt::format("{} on {}", benchmark.name, path_name));
                measure_curve(group, kind, benchmark);
            } catch (const Error& error) {
                const bool skipped = dynamic_cast<const Unsupported*>(&error) != nullptr;
                benchmark.status = skipped ? results::Status::skipped : results::Status::failed;
                benchmark.reason = error.what();
                benchmark.headline.reset();
            }
            benchmark.duration_s = results::rounded(stopwatch.elapsed().count());
            add_warnings(benchmark, std::ranges::max_element(group, {}, &SweepPath::busy_cpus)->busy_cpus);
            result_.benchmarks.push_back(std::move(benchmark));
            host::throw_if_stopped();
            events_.result_grew();
        }
    }

    /// The sizes of the curve's points, in rising order.
    [[nodiscard]] std::vector<std::uint64_t> curve_sizes(Kind kind) const {
        if (!request_.sizes_bytes.empty()) {
            return request_.sizes_bytes;
        }
        auto sizes = request_.quick ? std::vector<std::uint64_t>{} : doubling_sizes(512, 64 * KiB);
        if (!std::ranges::binary_search(sizes, headline_size_of(kind))) {
            sizes.insert(sizes.begin(), headline_size_of(kind));
        }
        return sizes;
    }

    void measure_curve(PathGroup group, Kind kind, results::Benchmark& benchmark) {
        const auto headline_size = headline_size_of(kind);
        for (const auto size : curve_sizes(kind)) {
            benchmark.points.push_back(measure_point(group, kind, size, benchmark));
        }
        if (!benchmark.headline) {
            measure_point(group, kind, headline_size, benchmark);
        }
    }

    /// At the headline's size it also sets the benchmark's headline.
    results::Point measure_point(PathGroup group, Kind kind, std::uint64_t size_bytes, results::Benchmark& benchmark) {
        const bool is_headline = size_bytes == headline_size_of(kind);
        events_.show_detail(format_size(size_bytes));
        const auto measurements = measure_together(
            group, {.kind = kind,
                    .size_bytes = size_bytes,
                    .duration = request_.duration.value_or(is_headline ? headline_duration : curve_duration),
                    .seed = result_.seed.value_or(0),
                    .reverse = request_.reverse,
                    .no_delay = request_.no_delay,
                    .together = group.size() > 1});
        auto point = group.size() > 1 ? combined_point_of(measurements) : point_of(measurements.front());
        if (is_headline) {
            benchmark.headline = point;
            benchmark.percentiles = point.percentiles;
            benchmark.histogram = slowest_of(measurements).timed().histogram;
        }
        return point;
    }

    std::vector<Measurement> measure_together(PathGroup group, const Transfer& transfer) {
        keep_peers_alive();
        throw_if_failed(group);
        std::vector<Measurement> measurements(group.size());
        CommonStart start(group.size());
        const auto measure_one = [&](std::size_t index) {
            const ReleaseAtEnd release(start);
            group[index].attempt([&] { measurements[index] = group[index].peer->measure(transfer, start); });
        };
        std::vector<std::future<void>> running;
        running.reserve(group.size());
        const ReleaseAtEnd release(start);  // a thread may fail to start
        for (std::size_t index = 0; index < group.size(); ++index) {
            running.push_back(std::async(std::launch::async, measure_one, index));
        }
        for (auto& each : running) {
            each.get();
        }
        throw_if_failed(group);
        return measurements;
    }

    const SweepRequest& request_;
    results::Result& result_;
    const RunEvents& events_;
    std::optional<OwnServer> own_server_;
    std::vector<SweepPath> paths_;  ///< loopback, then the peers
};

}  // namespace

std::string peer_path_name(std::size_t index) {
    return fmt::format("peer-{}", index + 1);
}

void run_sweep(const SweepRequest& request, results::Result& result, const RunEvents& events) {
    result.seed = random_value<std::uint32_t>();
    result.options.quick = request.quick;
    result.options.no_delay = request.no_delay ? std::optional(true) : std::nullopt;
    result.options.duration_s = request.duration ? std::optional(request.duration->count()) : std::nullopt;
    result.options.sizes_bytes = request.sizes_bytes;
    if (request.peers.empty()) {
        result.warnings.push_back({"loopback_only",
                                   "Only loopback was measured, so no PCIe link was crossed. Start `slotbench net "
                                   "serve` on another host and name it as a peer."});
    }
    Sweep(request, result, events).run();
}

}  // namespace slotbench::net
