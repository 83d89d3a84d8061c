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
    constexpr host::Seconds longest_rest{0.1};
    const auto rested = [&](const gpu::Queue* queue) { return queue->idle_for() > longest_rest; };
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

results::Point Sampler::sample(Effort effort, const std::function<std::vector<double>()>& take) {
    const double precision_percent = options_->precision_percent.value();
    const double finer = std::clamp(std::pow(default_precision_percent / precision_percent, 2), 1.0, 100.0);
    const stats::StoppingRule rule{precision_percent / 100, host::Seconds(effort.budget_s * finer),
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
            if (effort.worker != Worker::cpu_alone) {
                link_log.note(hooks_->link_under_load());
            }
            device_->phase = gpu::Phase::setup;
            return results::point_from(samples, stop);
        }
    }
    throw Error(ExitCode::failed, "more work took no more time, so the clock cannot be trusted");
}

void Sampler::sweep_sizes(results::Benchmark& out, std::uint64_t smallest_bytes,
                          const std::function<results::Point(std::uint64_t)>& measure) const {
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
