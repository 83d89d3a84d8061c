#include "benchmark_runner.hpp"

#include <algorithm>

#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {
namespace {

using benchmarks::Turn;
using results::BenchmarkSpec;
using results::Failure;

/// Keeps no figure: once a check has failed, those taken before it are in doubt too. With no failure, it is a skip.
results::Benchmark without_figures(const BenchmarkSpec& spec, std::optional<Failure> failure, std::string reason) {
    auto benchmark = results::blank_benchmark(spec);
    benchmark.status = failure ? results::Status::failed : results::Status::skipped;
    benchmark.failure = failure;
    benchmark.reason = std::move(reason);
    return benchmark;
}

host::Seconds take_longest_submission(gpu::Device& device) {
    host::Seconds longest{};
    for (auto* queue : device.all_queues()) {
        longest = std::max(longest, queue->take_longest_submission());
    }
    return longest;
}

}  // namespace

std::optional<results::Benchmark> BenchmarkRunner::run(const BenchmarkSpec& spec, Turn turn) {
    if (lost_in_) {
        return without_figures(spec, Failure::device_lost, "not run: the device was lost in " + *lost_in_);
    }
    auto benchmark = results::blank_benchmark(spec);
    try {
        measure_between_looks(spec, turn, benchmark);
        return benchmark;
    } catch (const Stopped&) {
        benchmark.warnings.push_back({"interrupted", "The run was stopped before this benchmark had finished."});
        return benchmark.headline ? std::optional(benchmark) : std::nullopt;
    } catch (const Unsupported& reason) {
        return without_figures(spec, std::nullopt, reason.what());
    } catch (const gpu::DeviceLost& error) {
        lost_in_ = spec.name;
        auto failed = without_figures(spec, Failure::device_lost, error.what());
        if (spec.axis == results::Axis::time) {  // what led up to the loss is what a soak is for
            failed.points = benchmark.points;
            failed.data_errors = benchmark.data_errors;
            failed.link_health = benchmark.link_health;
        }
        return failed;
    } catch (const gpu::WrongData& error) {
        return without_figures(spec, Failure::wrong_data, error.what());
    } catch (const gpu::OutOfMemory& error) {
        return without_figures(spec, Failure::out_of_memory, error.what());
    } catch (const Error& error) {
        return without_figures(spec, Failure::other, error.what());
    } catch (const std::bad_alloc&) {
        return without_figures(spec, Failure::out_of_memory, "the host ran out of memory");
    }
}

void BenchmarkRunner::measure_between_looks(const BenchmarkSpec& spec, Turn turn, results::Benchmark& benchmark) {
    const bool is_a_look = spec.name == look_benchmark;
    if (!is_a_look && last_seen_.empty()) {
        look();
    }
    session_->device().benchmark = spec.name;
    measure(spec, turn, benchmark);
    if (is_a_look) {
        last_seen_ =
            benchmark.points.empty() ? benchmark.activity : std::vector<results::Activity>();  // or it is stale
        return;
    }
    benchmark.activity = last_seen_;
    look();
    benchmark.activity.insert(benchmark.activity.end(), last_seen_.begin(), last_seen_.end());
}

void BenchmarkRunner::look() {
    last_seen_.clear();
    if (!session_->info().crosses_pcie || !unwatched_because_.empty()) {
        return;
    }
    const auto& spec = results::spec_of(look_benchmark);
    auto seen = results::blank_benchmark(spec);
    try {
        session_->device().benchmark = gpu::activity_look;
        measure(spec, Turn::extra, seen);
        last_seen_ = seen.activity;
        looks_.push_back(std::move(seen));
    } catch (const Stopped&) {
        throw;
    } catch (const gpu::DeviceLost&) {
        throw;
    } catch (const gpu::WrongData& error) {
        unwatched_because_ = error.what();
        look_gave_wrong_data_ = true;
    } catch (const Error& error) {
        unwatched_because_ = error.what();  // the benchmarks check their own work, and may well run
    }
}

void BenchmarkRunner::measure(const BenchmarkSpec& spec, Turn turn, results::Benchmark& benchmark) {
    auto& device = session_->device();
    const gpu::Stopwatch stopwatch(device.clock());
    session_->sampler.turn = turn;
    session_->sampler.gpu_clocks.reset();
    session_->sampler.link_log = {};
    take_longest_submission(device);  // that of earlier work
    // Each queue doubts its clock only a few times, so this ends.
    for (bool done = false; !done;) {
        try {
            device.phase = gpu::Phase::setup;
            measure_function(spec.name)(*session_, benchmark);
            done = true;
        } catch (const gpu::ClockChanged&) {
            benchmark = results::blank_benchmark(spec);
        }
    }
    if (benchmark.clock != "host" && std::ranges::any_of(device.all_queues(), &gpu::Queue::timestamps_may_lag)) {
        benchmark.timestamps_may_lag = true;
    }
    // A GPU that works in its own VRAM may let the link sleep, and the figure is none the worse.
    if (const auto link = session_->sampler.link_log.health().slowest;
        link.gb_per_s() && spec.link_use != results::LinkUse::none) {
        benchmark.slowest_link = link;
    }
    benchmark.gpu_clocks = session_->sampler.gpu_clocks;
    benchmark.duration_s = results::rounded(stopwatch.elapsed().count());
    if (const auto longest = take_longest_submission(device); longest.count() > 0) {
        benchmark.longest_submission_ms = results::rounded(1e3 * longest.count());
    }
}

}  // namespace slotbench::suite
