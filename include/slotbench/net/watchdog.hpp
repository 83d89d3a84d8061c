#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "slotbench/host/clocks.hpp"

namespace slotbench::net {

/// Ends blocking calls from another thread, so that a timed loop needs no poll and no timer of its own.
class Watchdog {
public:
    /// `unblock` is called, once, when a limit has passed or the user has asked the program to stop.
    explicit Watchdog(std::function<void()> unblock);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    /// No one call may block for longer than `silence`, and calls must be over within `total` from now.
    void set_limits(host::Seconds silence, std::optional<host::Seconds> total);

    /// One thread calls this before and after each blocking call.
    void mark() { marks_.store(marks_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }

    /// Which limit passed, in words.
    [[nodiscard]] std::optional<std::string> complaint() const;

private:
    void watch();

    std::function<void()> unblock_;
    std::atomic<std::uint64_t> marks_{0};  ///< odd during a call
    mutable std::mutex mutex_;
    std::condition_variable wake_;
    host::Seconds silence_limit_ = host::Seconds::max();
    std::optional<host::Seconds> total_limit_;
    host::Stopwatch since_limits_;
    std::optional<std::string> complaint_;
    bool ending_ = false;
    std::thread thread_;
};

}  // namespace slotbench::net
