#include "slotbench/net/common_start.hpp"

#include <algorithm>

namespace slotbench::net {
namespace {

/// The quickest of several readings is the one least disturbed by scheduling.
constexpr int clock_readings = 5;

host::Seconds time_in(const ControlMessage& message) {
    const auto time_s = message.number("time_s");
    if (!time_s) {
        throw ProtocolError("time_s is missing");
    }
    return host::Seconds(*time_s);
}

}  // namespace

host::Seconds CommonStart::wait() {
    std::unique_lock lock(mutex_);
    if (missing_ == 1) {
        time_ = steady_time();
        changed_.notify_all();
    }
    if (missing_ > 0) {
        --missing_;
    }
    changed_.wait(lock, [this] { return missing_ == 0; });
    return time_;
}

void CommonStart::release() {
    const std::lock_guard lock(mutex_);
    if (missing_ > 0) {
        missing_ = 0;
        time_ = steady_time();
        changed_.notify_all();
    }
}

host::Seconds announce_start(Connection& connection, CommonStart& start) {
    auto quickest = host::Seconds::max();
    host::Seconds server_ahead_by{};
    for (int reading = 0; reading < clock_readings; ++reading) {
        const auto asked = steady_time();
        connection.send(ControlMessage("clock"));
        const auto there = time_in(connection.expect("clock"));
        if (const auto round_trip = steady_time() - asked; round_trip < quickest) {
            quickest = round_trip;
            server_ahead_by = there - (asked + round_trip / 2);
        }
    }
    const auto time = start.wait();
    connection.send(ControlMessage("start").set_number("time_s", (time + server_ahead_by).count()));
    return time;
}

host::Seconds await_start(Connection& connection) {
    for (int reading = 0; reading < clock_readings; ++reading) {
        connection.expect("clock");
        connection.send(ControlMessage("clock").set_number("time_s", steady_time().count()));
    }
    const auto time = time_in(connection.expect("start"));
    return std::min(time, steady_time());
}

}  // namespace slotbench::net
