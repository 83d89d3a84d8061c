#include "slotbench/gpu/queue.hpp"

#include <algorithm>
#include <numeric>

#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::gpu {

std::vector<double> StepTimes::all(std::string_view name) const {
    std::vector<double> times_ns;
    for (const auto& [step, time_ns] : steps) {
        if (step == name) {
            times_ns.push_back(time_ns);
        }
    }
    return times_ns;
}

Submission::Submission(Submission&& other) noexcept
    : queue_(other.queue_), times_(std::move(other.times_)), running_(std::exchange(other.running_, std::nullopt)) {}

Submission::~Submission() {
    try {
        if (running_) {
            queue_->finish();
        }
    } catch (const Error&) {
        // Another exception is on its way. The device's next use will report the loss.
    }
}

void Submission::start() {
    host::drain_stores();
    const Stopwatch stopwatch(*queue_->clock_);
    queue_->submit();
    running_ = stopwatch;
}

void Submission::wait_untimed() {
    running_.reset();
    queue_->finish();
    queue_->since_last_work_ = Stopwatch(*queue_->clock_);
}

StepTimes Submission::wait() {
    const auto stopwatch = running_.value();
    wait_untimed();
    const auto waited = stopwatch.elapsed();
    queue_->longest_submission_ = std::max(queue_->longest_submission_, waited);
    if (times_.steps.empty()) {
        return {};
    }
    const auto times_ns = queue_->step_times_ns(times_.steps.size());
    const double total_ns = std::accumulate(times_ns.begin(), times_ns.end(), 0.0);
    queue_->lag_.note(total_ns, waited.count() * 1e9);
    // Every step ends in a barrier, which takes longer than a tick. If one seems to have taken no time, a timestamp was
    // written late or early, and the step beside it seems longer than it was.
    // Equal timestamps are allowed, though, so the queue gives its clock up only if that keeps happening.
    const bool credible = timestamps_are_credible(total_ns, waited.count() * 1e9);
    if (!credible || std::ranges::min(times_ns) <= 0) {
        queue_->uses_timestamps_ = credible && queue_->empty_steps_forgiven_++ < 2;
        throw ClockChanged();
    }
    for (std::size_t step = 0; step < times_ns.size(); ++step) {
        times_.steps[step].second = times_ns[step];
    }
    return times_;
}

Submission Queue::prepare(const Steps& steps, Timed timed) {
    host::throw_if_stopped();
    StepTimes names;
    if (timed == Timed::if_possible && uses_timestamps_) {
        for (const auto& step : steps) {
            names.steps.emplace_back(step.name, 0);
        }
    }
    record(steps, !names.steps.empty());
    return {*this, std::move(names)};
}

void Queue::run(const Steps& steps) {
    auto submission = prepare(steps);
    submission.start();
    submission.wait();
}

StepTimes Queue::time(const Steps& steps) {
    if (uses_timestamps_) {
        auto submission = prepare(steps, Timed::if_possible);
        submission.start();
        return submission.wait();
    }
    StepTimes times;
    for (const auto& step : steps) {
        auto submission = prepare({step});
        const Stopwatch stopwatch(*clock_);
        submission.start();
        submission.wait();
        times.steps.emplace_back(step.name, stopwatch.elapsed().count() * 1e9);
    }
    return times;
}

}  // namespace slotbench::gpu
