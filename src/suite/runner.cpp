#include "slotbench/suite/runner.hpp"

#include <algorithm>

#include "slotbench/benchmarks/curve_shape.hpp"
#include "slotbench/benchmarks/probe_counter.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {
namespace {

results::Options options_of(const benchmarks::Settings& settings) {
    results::Options options;
    options.quick = settings.quick;
    options.precision_percent = results::rounded(100 * settings.precision);
    options.sizes_bytes = settings.sizes_bytes;
    options.stride_bytes = settings.stride_bytes;
    options.order = settings.linear_order ? "linear" : "random";
    options.loads = settings.scalar_loads ? "scalar" : "vector";
    options.host_memory = settings.host_memory_type ? std::to_string(*settings.host_memory_type)
                          : settings.write_combined ? "write-combined"
                                                    : "cached";
    options.probe_event = settings.probes ? benchmarks::probe_event_for(settings).value_or("") : "";
    options.soak_s = settings.soak_s > 0 ? std::optional(settings.soak_s) : std::nullopt;
    return options;
}

benchmarks::Surroundings surroundings_of(SlotWatch& watch, const Observer& observer, results::Result& result) {
    return {observer.on_progress,
            [&watch] {
                watch.note_load();
                return watch.link_now();
            },
            result.slot ? result.slot->link.best : results::LinkState{},
            [&watch] {
                const auto errors = watch.errors_so_far();
                return errors ? std::optional(errors->total()) : std::nullopt;
            },
            [&](const results::Benchmark& so_far) {
                result.benchmarks.push_back(so_far);
                result.benchmarks.back().warnings.push_back(
                    {"interrupted", "This was saved before the benchmark had finished."});
                watch.describe(result);
                try {
                    observer.on_finish();
                } catch (const Error&) {
                    // The save at the benchmark's end will fail too, and say why.
                }
                result.benchmarks.pop_back();
            },
            result.options.numa_node};
}

results::Benchmark blank_for(const Entry& entry) {
    results::Benchmark benchmark;
    benchmark.name = entry.name;
    benchmark.unit = entry.unit;
    benchmark.better = entry.unit == "ns" ? results::Better::lower : results::Better::higher;
    benchmark.headline_meaning = entry.headline_meaning;
    return benchmark;
}

/// Keeps no figure: once a check has failed, those taken before it are in doubt too.
results::Benchmark without_figures(const Entry& entry, results::Status status, std::string reason) {
    auto benchmark = blank_for(entry);
    benchmark.status = status;
    benchmark.reason = std::move(reason);
    return benchmark;
}

/// Runs benchmarks one by one, so that none can take the others down with it.
class Isolator {
public:
    explicit Isolator(benchmarks::Session& session) : session_(&session) {}

    /// Nothing if it was stopped before its headline.
    std::optional<results::Benchmark> run(const Entry& entry) {
        if (lost_in_) {
            return without_figures(entry, results::Status::failed, "not run: the device was lost in " + *lost_in_);
        }
        auto benchmark = blank_for(entry);
        try {
            measure(entry, benchmark);
            return benchmark;
        } catch (const Stopped&) {
            benchmark.warnings.push_back({"interrupted", "The run was stopped before this benchmark had finished."});
            return benchmark.headline ? std::optional(benchmark) : std::nullopt;
        } catch (const Unsupported& reason) {
            return without_figures(entry, results::Status::skipped, reason.what());
        } catch (const gpu::DeviceLost& error) {
            lost_in_ = entry.name;
            auto failed = without_figures(entry, results::Status::failed, error.what());
            if (entry.runs == Runs::with_soak) {  // what led up to the loss is what a soak is for
                failed.points = benchmark.points;
                failed.data_errors = benchmark.data_errors;
                failed.link_health = benchmark.link_health;
                failed.warnings = benchmark.warnings;
            }
            return failed;
        } catch (const Error& error) {
            return without_figures(entry, results::Status::failed, error.what());
        } catch (const std::bad_alloc&) {
            return without_figures(entry, results::Status::failed, "the host ran out of memory");
        }
    }

private:
    void measure(const Entry& entry, results::Benchmark& benchmark) {
        const host::Stopwatch stopwatch;
        session_->take_longest_submission();
        session_->take_slowest_link();
        // Each queue changes its clock at most once, so this ends.
        for (bool done = false; !done;) {
            try {
                entry.measure(*session_, benchmark);
                done = true;
            } catch (const gpu::ClockChanged&) {
                benchmark = blank_for(entry);
            }
        }
        if (benchmark.clock != "host" && session_->timestamps_may_lag()) {
            benchmark.warnings.push_back(
                {"timestamps_lag",
                 "The GPU's timestamps never accounted for 70 % of the host's wait. Either the machine is busy, or "
                 "they run slow and this figure is too good. Run it again on an idle machine."});
        }
        // A GPU that works in its own VRAM may let the link sleep, and the figure is none the worse.
        if (const auto link = session_->take_slowest_link(); link.gb_per_s() && !entry.name.starts_with("gpu-vram-")) {
            benchmark.slowest_link = link;
        }
        benchmark.duration_s = results::rounded(stopwatch.elapsed().count());
        if (const auto longest = session_->take_longest_submission(); longest.count() > 0) {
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
    result.seed = plan.settings.seed;
    result.options = options_of(plan.settings);
    // Bound first, so that the driver's threads and allocations follow.
    std::optional<host::NumaBinding> binding;
    if (node) {
        binding.emplace(*node);
        result.options.numa_node =
            binding->cpus_bound() || binding->memory_bound() ? std::optional(node->id) : std::nullopt;
    }
    watch.describe(result);

    const auto copy_queues = std::ranges::max(plan.benchmarks, {}, &Entry::copy_queues).copy_queues;
    benchmarks::Session session(device, {copy_queues}, plan.settings, surroundings_of(watch, observer, result));
    Isolator isolator(session);
    for (const auto& entry : plan.benchmarks) {
        host::throw_if_stopped();
        observer.on_begin(entry.name, result.benchmarks.size());
        if (auto benchmark = isolator.run(entry)) {
            result.benchmarks.push_back(std::move(*benchmark));
            note_crossovers(result);
            watch.describe(result);
            observer.on_finish();
        }
    }
    host::throw_if_stopped();
}

}  // namespace slotbench::suite
