#pragma once

#include <thread>

#include "slotbench/host/clocks.hpp"

namespace slotbench::gpu {

/// The host's time, by which GPU work is budgeted and waited for. A simulated machine keeps a time of its own, which
/// passes only while the host waits or sleeps.
class Clock {
public:
    virtual ~Clock() = default;
    [[nodiscard]] virtual host::Seconds now() const { return std::chrono::steady_clock::now().time_since_epoch(); }
    virtual void sleep(host::Seconds duration) { std::this_thread::sleep_for(duration); }
};

inline Clock& wall_clock() {
    static Clock clock;
    return clock;
}

class Stopwatch {
public:
    explicit Stopwatch(const Clock& clock) : clock_(&clock), start_(clock.now()) {}
    [[nodiscard]] host::Seconds elapsed() const { return clock_->now() - start_; }

private:
    const Clock* clock_;
    host::Seconds start_;
};

}  // namespace slotbench::gpu
