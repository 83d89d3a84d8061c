#include "slotbench/suite/runner.hpp"

#include <algorithm>

#include "benchmark_runner.hpp"
#include "other_use.hpp"
#include "rounds.hpp"
#include "slotbench/benchmarks/curve_shape.hpp"
#include "slotbench/host/perf_events.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::suite {
namespace {

using results::BenchmarkSpec;

benchmarks::Hooks hooks_for(SlotWatch& watch, const std::unique_ptr<host::GpuMonitor>& monitor,
                            const Observer& observer, const results::Result& result) {
    const auto link_under_load = [&watch] {
        watch.note_load();
        return watch.link_now();
    };
    const auto gpu_clocks = [&monitor] {
        const auto clocks = monitor->clocks();
        return results::GpuClocks{clocks.core_mhz, clocks.core_max_mhz, clocks.memory_mhz, clocks.memory_max_mhz};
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
            .gpu_clocks = gpu_clocks,
            .pcie_errors = [&watch] { return watch.errors_so_far(); },
            .checkpoint = checkpoint};
}

/// Notes in each DMA benchmark the size from which it beats the CPU's copying, where both have a curve.
void note_crossovers(results::Result& result) {
    for (auto& dma : result.benchmarks) {
        if (const auto* cpu = result.measured(results::spec_of(dma.name).cpu_counterpart)) {
            dma.overtakes_cpu_at_bytes = benchmarks::overtakes_at(dma.points, cpu->points);
        }
    }
}

/// Gives each benchmark its turn. A host drifts over seconds, which a tenth of a second of samples cannot show, so a
/// full run also samples headlines in further rounds. The latency headline gets one from every look. The others get one
/// at the far end of the run: just after the first benchmark if their turn is late, and at the end if it is early.
class PlanRun {
public:
    PlanRun(const Plan& plan, benchmarks::Session& session, const SlotWatch& watch, const host::GpuMonitor& monitor,
            const Observer& observer, results::Result& result)
        : specs_(plan.benchmarks),
          runner_(session),
          watch_(&watch),
          monitor_(&monitor),
          observer_(&observer),
          result_(&result),
          in_rounds_(!plan.options.quick && session.info().crosses_pcie) {}

    void run() {
        const auto late = specs_.size() / 2 + 1;
        for (std::size_t index = 0; index < specs_.size(); ++index) {
            host::throw_if_stopped();
            const auto& spec = specs_[index];
            observer_->on_begin(spec.name, result_->benchmarks.size());
            if (auto benchmark = runner_.run(spec, has_second_round(spec) ? Turn::own : Turn::only)) {
                result_->benchmarks.push_back(std::move(*benchmark));
                publish();
            }
            if (index == 0) {
                take_extra_rounds(specs_.subspan(std::min(late, specs_.size())));
            }
        }
        take_extra_rounds(specs_.first(std::min(late, specs_.size())));
    }

private:
    using Turn = benchmarks::Turn;

    [[nodiscard]] bool has_second_round(const BenchmarkSpec& spec) const {
        return in_rounds_ && spec.second_round && specs_.size() > 2;
    }

    void take_extra_rounds(std::span<const BenchmarkSpec> specs) {
        for (const auto& spec : specs) {
            host::throw_if_stopped();
            const bool had_turn = std::ranges::count(result_->benchmarks, spec.name, &results::Benchmark::name) != 0;
            if (has_second_round(spec) && !runner_.device_is_lost() &&
                (!had_turn || result_->measured(spec.name) != nullptr)) {
                observer_->on_progress("a round of " + std::string(spec.name));
                if (auto round = runner_.run(spec, Turn::extra)) {
                    rounds_.emplace_back(std::move(*round), had_turn ? When::later : When::earlier);
                    publish();
                }
            }
        }
    }

    /// Joins the rounds so far to the benchmarks that have had their turn, and hands the result on.
    void publish() {
        auto& benchmarks = result_->benchmarks;
        for (auto& look : runner_.take_looks()) {
            if (in_rounds_) {
                const bool had_turn = result_->measured(look.name) != nullptr;
                rounds_.emplace(had_turn ? rounds_.end() : rounds_.begin(), std::move(look),
                                had_turn ? When::later : When::earlier);
            }
        }
        std::erase_if(rounds_, [&](const auto& round) {
            const auto own = std::ranges::find(benchmarks, round.first.name, &results::Benchmark::name);
            if (own != benchmarks.end()) {
                add_round(*own, round.first, round.second, result_->options.precision_percent.value());
            }
            return own != benchmarks.end();
        });
        if (result_->other_use) {
            note_other_processes(*monitor_, *result_->other_use);
            result_->other_use->unwatched_because = runner_.unwatched_because();
            if (runner_.look_gave_wrong_data()) {
                result_->other_use->look_gave_wrong_data = true;
            }
        }
        note_crossovers(*result_);
        watch_->describe(*result_);
        observer_->on_finish(*result_);
    }

    std::span<const BenchmarkSpec> specs_;
    BenchmarkRunner runner_;
    const SlotWatch* watch_;
    const host::GpuMonitor* monitor_;
    const Observer* observer_;
    results::Result* result_;
    bool in_rounds_;
    std::vector<std::pair<results::Benchmark, When>> rounds_;  ///< not yet joined
};

}  // namespace

void run_plan(const Plan& plan, const gpu::DeviceInfo& device, const std::optional<host::NumaNode>& node,
              SlotWatch& watch, const Observer& observer, results::Result& result) {
    result.seed = plan.seed;
    result.options = plan.options;
    if (plan.options.probes == true && plan.options.probe_event.empty()) {
        result.options.probe_event = host::known_probe_event(host::running_cpu_model()).value_or("");
    }
    // Bound first, so that the driver's threads and allocations follow.
    const auto binding = host::bind_to(node);
    if (node && binding) {
        result.options.numa_node =
            binding->cpus_bound() || binding->memory_bound() ? std::optional(node->id) : std::nullopt;
    }
    watch.describe(result);

    const auto copy_queues = std::ranges::max(plan.benchmarks, {}, &BenchmarkSpec::copy_queues).copy_queues;
    auto monitor = watch.gpu_monitor();
    benchmarks::Session session(device, copy_queues, result.options, plan.seed,
                                hooks_for(watch, monitor, observer, result));
    if (auto simulated = session.device().simulated_monitor()) {
        monitor = std::move(simulated);
    }
    if (device.crosses_pcie) {
        result.other_use = read_other_use(*monitor, session.device().clock());
    }
    PlanRun(plan, session, watch, *monitor, observer, result).run();
    host::throw_if_stopped();
}

}  // namespace slotbench::suite
