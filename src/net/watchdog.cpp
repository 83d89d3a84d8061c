#include "slotbench/net/watchdog.hpp"

#include <fmt/format.h>

#include "slotbench/host/process.hpp"

namespace slotbench::net {

Watchdog::Watchdog(std::function<void()> unblock) : unblock_(std::move(unblock)), thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
    {
        const std::lock_guard lock(mutex_);
        ending_ = true;
    }
    wake_.notify_one();
    thread_.join();
}

void Watchdog::set_limits(host::Seconds silence, std::optional<host::Seconds> total) {
    const std::lock_guard lock(mutex_);
    silence_limit_ = silence;
    total_limit_ = total;
    since_limits_ = {};
}

std::optional<std::string> Watchdog::complaint() const {
    const std::lock_guard lock(mutex_);
    return complaint_;
}

void Watchdog::watch() {
    constexpr std::chrono::milliseconds tick{100};
    std::unique_lock lock(mutex_);
    std::uint64_t marks_before = 0;
    // Counted in ticks, so that a time when this process did not run is not held against a peer.
    host::Seconds silence{};
    while (!wake_.wait_for(lock, tick, [this] { return ending_; })) {
        const auto marks = marks_.load(std::memory_order_relaxed);
        const bool in_call = marks % 2 == 1;
        const bool in_use = in_call || marks != marks_before;
        silence = in_call && marks == marks_before ? silence + host::Seconds(tick) : host::Seconds{};
        marks_before = marks;
        if (silence >= silence_limit_) {
            complaint_ = fmt::format("the other end was silent for {:g} s", silence_limit_.count());
        } else if (in_use && total_limit_ && since_limits_.elapsed() >= *total_limit_) {
            complaint_ = fmt::format("the other end did not finish within {:g} s", total_limit_->count());
        }
        if (complaint_ || host::stop_request()) {
            unblock_();
            return;
        }
    }
}

}  // namespace slotbench::net
