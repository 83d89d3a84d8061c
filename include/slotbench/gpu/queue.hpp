#pragma once

#include <optional>
#include <utility>

#include "slotbench/gpu/clock.hpp"
#include "slotbench/gpu/errors.hpp"
#include "slotbench/gpu/timestamps.hpp"
#include "slotbench/gpu/work.hpp"

namespace slotbench::gpu {

/// How long each step took, in ns.
struct StepTimes {
    std::vector<std::pair<std::string_view, double>> steps;

    /// Of every step of that name, in order.
    [[nodiscard]] std::vector<double> all(std::string_view name) const;
    [[nodiscard]] double of(std::string_view name) const { return all(name).at(0); }
};

class Queue;

/// Work that is recorded and held back, so that several queues, of any devices, can be started together.
/// If it was started, destroying it waits for it, since unwinding is about to free what the GPU is using.
class Submission {
public:
    Submission(Submission&& other) noexcept;
    ~Submission();

    /// Returns at once.
    void start();
    /// Empty unless the GPU timed the steps. Throws DeviceLost or ClockChanged.
    StepTimes wait();
    /// For work whose time is of no interest, and that the host may have outlasted. It is left out of the queue's
    /// longest submission. Throws as wait() does.
    void wait_untimed();

private:
    friend Queue;
    Submission(Queue& queue, StepTimes timed_steps) : queue_(&queue), times_(std::move(timed_steps)) {}

    Queue* queue_;
    StepTimes times_;
    std::optional<Stopwatch> running_;
};

enum class Timed { no, if_possible };

/// One queue, with one submission at a time. A back end gives the four private operations; the rest is common.
class Queue {
public:
    static constexpr std::size_t max_timed_steps = 64;
    static constexpr host::Seconds patience{10};  // two hundred times the longest that a submission should take
    static constexpr std::uint64_t image_row_bytes = 65536;
    static constexpr std::uint64_t unbroken_copy_bytes = 4 << 20;  // only a larger copy gains by going as an image

    virtual ~Queue() = default;

    [[nodiscard]] Submission prepare(const Steps& steps, Timed timed = Timed::no);
    /// Prepares, starts and waits.
    void run(const Steps& steps);
    /// The same, with times. Without timestamps each step is a submission of its own, timed by the host.
    StepTimes time(const Steps& steps);

    /// Lets `Copy::as_image` take effect on whole rows of this buffer in VRAM. False where it could be no faster.
    virtual bool enable_image_copies(const Buffer& /*vram*/) { return false; }

    [[nodiscard]] const results::QueueUse& describe() const { return use_; }
    [[nodiscard]] bool uses_timestamps() const { return uses_timestamps_; }
    [[nodiscard]] bool timestamps_may_lag() const { return lag_.suspected(); }
    [[nodiscard]] host::Seconds idle_for() const { return since_last_work_.elapsed(); }
    /// From a start to the end of its wait, among the submissions since the last call.
    host::Seconds take_longest_submission() { return std::exchange(longest_submission_, host::Seconds{}); }

protected:
    Queue(const Clock& clock, results::QueueUse use, bool has_timestamps)
        : clock_(&clock), use_(use), uses_timestamps_(has_timestamps), since_last_work_(clock) {}

private:
    friend Submission;

    /// Gets the steps ready, in place of any before. Nothing may run yet. They need not outlive the call.
    virtual void record(const Steps& steps, bool timed) = 0;
    virtual void submit() = 0;
    /// Waits for at most `patience`, and then throws DeviceLost.
    virtual void finish() = 0;
    /// By the GPU's clock, for each step of a timed submission that has finished.
    virtual std::vector<double> step_times_ns(std::size_t steps) = 0;

    const Clock* clock_;
    results::QueueUse use_;
    bool uses_timestamps_;
    int empty_steps_forgiven_ = 0;
    ClockLag lag_;
    Stopwatch since_last_work_;
    host::Seconds longest_submission_{};
};

}  // namespace slotbench::gpu
