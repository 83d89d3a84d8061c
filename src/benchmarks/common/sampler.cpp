#include "slotbench/benchmarks/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "slotbench/host/process.hpp"
#include "slotbench/results/sampled.hpp"
#include "warm_up.hpp"

namespace slotbench::benchmarks {

Sampler::Sampler(gpu::Device& device, const results::Options& options, const Hooks& hooks)
    : device_(&device), options_(&options), hooks_(&hooks) {}

Sampler::~Sampler() = default;

void Sampler::wake() {
    const auto rested = [&](const gpu::Queue* queue) { return queue->idle_for() > warm_up_->longest_rest(); };
    if (device_->info().is_software() || (warm_up_ && !std::ranges::all_of(device_->all_queues(), rested))) {
        return;
    }
    const auto interrupted = std::exchange(device_->phase, gpu::Phase::warm_up);
    if (!warm_up_) {
        warm_up_ = std::make_unique<WarmUp>(*device_, options_->loads.value(), *hooks_);
    }
    warm_up_->run();
    device_->phase = interrupted;
}

double Sampler::keeping_gpu_awake(const std::function<double()>& time_ns) {
    if (!warm_up_) {
        return time_ns();
    }
    // For about as long as the last piece of work took, so that little time is spent waiting for the kernel to end.
    warm_up_->spin_beside(0.9 * last_cpu_work_ns_, [&] { last_cpu_work_ns_ = time_ns(); });
    return last_cpu_work_ns_;
}

void Sampler::note_gpu_state(Effort effort) {
    link_log.note(hooks_->link_under_load());
    if (effort.is_headline && warm_up_ && warm_up_->can_read_clocks()) {
        // A Radeon stops its core clock the moment it has nothing to do. So short a spin cannot wake a sleeping GPU.
        warm_up_->spin_beside(1e6, [&] { gpu_clocks = hooks_->gpu_clocks(); });
    }
}

results::Point Sampler::sample(Effort effort, const std::function<std::vector<double>()>& take) {
    const double precision_percent = options_->precision_percent.value();
    const double finer = std::clamp(std::pow(default_precision_percent / precision_percent, 2), 1.0, 100.0);
    const double share = effort.is_headline && turn != Turn::only ? 0.5 : 1;
    const stats::StoppingRule rule{precision_percent / 100,
                                   host::Seconds(effort.budget_s * share * (turn == Turn::extra ? 1 : finer)),
                                   effort.samples_for_precision};

    // Before every sample, since a GPU rests while only the CPU works.
    const auto keep_awake = [&] {
        if (effort.worker != Worker::cpu_alone) {
            wake();
        }
    };
    keep_awake();
    device_->phase = gpu::Phase::sampling;
    std::vector<double> samples;
    const gpu::Stopwatch stopwatch(effort.worker == Worker::gpu ? device_->clock() : gpu::wall_clock());
    for (int fruitless = 0; fruitless < 100;) {
        host::throw_if_stopped();
        keep_awake();
        const auto taken = take();
        fruitless = taken.empty() ? fruitless + 1 : 0;
        samples.insert(samples.end(), taken.begin(), taken.end());
        if (const auto stop = rule.check(samples, stopwatch.elapsed())) {
            device_->phase = gpu::Phase::setup;
            if (effort.worker != Worker::cpu_alone) {
                note_gpu_state(effort);
            }
            return results::point_from(samples, stop);
        }
    }
    throw Error(ExitCode::failed, "more work took no more time, so the clock cannot be trusted");
}

void Sampler::sweep_sizes(results::Benchmark& out, std::uint64_t smallest_bytes,
                          const std::function<results::Point(std::uint64_t)>& measure) const {
    if (turn == Turn::extra) {
        return;
    }
    const bool by_default = options_->sizes_bytes.empty() && !options_->quick;
    for (const auto size_bytes : by_default ? doubling_sizes(smallest_bytes, 256 * MiB) : options_->sizes_bytes) {
        hooks_->show_progress(format_size(size_bytes));
        try {
            out.points.push_back(measure(size_bytes));
            out.points.back().size_bytes = size_bytes;
        } catch (const Unsupported& reason) {
            out.points.push_back(results::skipped_point(size_bytes, reason.what()));
        } catch (const gpu::OutOfMemory& reason) {
            out.points.push_back(results::skipped_point(size_bytes, reason.what()));
        }
    }
}

}  // namespace slotbench::benchmarks
