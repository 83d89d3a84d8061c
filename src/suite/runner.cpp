#include "slotbench/suite/runner.hpp"

#include <algorithm>

#include "slotbench/benchmarks/curve_shape.hpp"
#include "slotbench/host/perf_events.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {
namespace {

using results::BenchmarkSpec;

benchmarks::Hooks hooks_for(SlotWatch& watch, const Observer& observer, const results::Result& result) {
    const auto link_under_load = [&watch] {
        watch.note_load();
        return watch.link_now();
    };
    const auto checkpoint = [&](const results::Benchmark& so_far) {
        auto snapshot = result;
        snapshot.benchmarks.emplace_back(so_far).warnings.emplace_back(
            results::Warning{"interrupted", "This was saved before the benchmark had finished."});
        watch.describe(snapshot);
        try {
            observer.on_finish(snapshot);
        } catch (const Error&) {
            // The save at the benchmark's end will fail too, and say why.
        }
    };
    return {.show_progress = observer.on_progress,
            .link_under_load = link_under_load,
            .best_link = result.slot ? result.slot->link.best : results::LinkState{},
            .pcie_errors = [&watch] { return watch.errors_so_far(); },
            .checkpoint = checkpoint};
}

/// Keeps no figure: once a check has failed, those taken before it are in doubt too.
results::Benchmark without_figures(const BenchmarkSpec& spec, results::Status status, std::string reason) {
    auto benchmark = results::blank_benchmark(spec);
    benchmark.status = status;
    benchmark.reason = std::move(reason);
    return benchmark;
}

/// Runs benchmarks one by one, so that none can take the others down with it.
class Runner {
public:
    explicit Runner(benchmarks::Session& session) : session_(&session) {}

    /// Nothing if it was stopped before its headline.
    std::optional<results::Benchmark> run(const BenchmarkSpec& spec) {
        if (lost_in_) {
            return without_figures(spec, results::Status::failed, "not run: the device was lost in " + *lost_in_);
        }
        auto benchmark = results::blank_benchmark(spec);
        try {
            measure(spec, benchmark);
            return benchmark;
        } catch (const Stopped&) {
            benchmark.warnings.push_back({"interrupted", "The run was stopped before this benchmark had finished."});
            return benchmark.headline ? std::optional(benchmark) : std::nullopt;
        } catch (const Unsupported& reason) {
            return without_figures(spec, results::Status::skipped, reason.what());
        } catch (const gpu::DeviceLost& error) {
            lost_in_ = spec.name;
            auto failed = without_figures(spec, results::Status::failed, error.what());
            if (spec.axis == results::Axis::time) {  // what led up to the loss is what a soak is for
                failed.points = benchmark.points;
                failed.data_errors = benchmark.data_errors;
                failed.link_health = benchmark.link_health;
            }
            return failed;
        } catch (const Error& error) {
            return without_figures(spec, results::Status::failed, error.what());
        } catch (const std::bad_alloc&) {
            return without_figures(spec, results::Status::failed, "the host ran out of memory");
        }
    }

private:
    void measure(const BenchmarkSpec& spec, results::Benchmark& benchmark) {
        auto& device = session_->device();
        const gpu::Stopwatch stopwatch(device.clock());
        device.benchmark = spec.name;
        session_->sampler.link_log = {};
        for (auto* queue : device.all_queues()) {
            queue->longest_submission = {};
        }
        // Each queue changes its clock at most once, so this ends.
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
        benchmark.duration_s = results::rounded(stopwatch.elapsed().count());
        const auto longest =
            std::ranges::max(device.all_queues(), {}, &gpu::Queue::longest_submission)->longest_submission;
        if (longest.count() > 0) {
            benchmark.longest_submission_ms = results::rounded(1e3 * longest.count());
        }
    }

    benchmarks::Session* session_;
    std::optional<std::string> lost_in_;
};

/// Notes in each DMA benchmark the size from which it beats the CPU's copying, where both have a curve.
void note_crossovers(results::Result& result) {
    for (auto& dma : result.benchmarks) {
        if (const auto* cpu = result.measured(results::spec_of(dma.name).cpu_counterpart)) {
            dma.overtakes_cpu_at_bytes = benchmarks::overtakes_at(dma.points, cpu->points);
        }
    }
}

}  // namespace

void run_plan(const Plan& plan, const gpu::DeviceInfo& device, const std::optional<host::NumaNode>& node,
              SlotWatch& watch, const Observer& observer, results::Result& result) {
    result.seed = plan.seed;
    result.options = plan.options;
    if (plan.options.probes == true && plan.options.probe_event.empty()) {
        result.options.probe_event = host::known_probe_event(host::running_cpu_model()).value_or("");
    }
    // Bound first, so that the driver's threads and allocations follow.
    std::optional<host::NumaBinding> binding;
    if (node) {
        binding.emplace(*node);
        result.options.numa_node =
            binding->cpus_bound() || binding->memory_bound() ? std::optional(node->id) : std::nullopt;
    }
    watch.describe(result);

    const auto copy_queues = std::ranges::max(plan.benchmarks, {}, &BenchmarkSpec::copy_queues).copy_queues;
    benchmarks::Session session(device, copy_queues, result.options, plan.seed, hooks_for(watch, observer, result));
    Runner runner(session);
    for (const auto& spec : plan.benchmarks) {
        host::throw_if_stopped();
        observer.on_begin(spec.name, result.benchmarks.size());
        if (auto benchmark = runner.run(spec)) {
            result.benchmarks.push_back(std::move(*benchmark));
            note_crossovers(result);
            watch.describe(result);
            observer.on_finish(result);
        }
    }
    host::throw_if_stopped();
}

}  // namespace slotbench::suite
