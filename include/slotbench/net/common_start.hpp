#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

#include "slotbench/net/connection.hpp"

// Rates add up only if they are of the same span of time, so transfers that run together agree on one moment.

namespace slotbench::net {

/// The steady clock, whose zero differs from host to host.
inline host::Seconds steady_time() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

/// Where the client's threads, one for each peer, wait for each other.
class CommonStart {
public:
    explicit CommonStart(std::size_t transfers) : missing_(transfers) {}

    /// Returns the steady time at which the last one came.
    host::Seconds wait();

    /// Ends all waiting, for a transfer that will never come.
    void release();

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t missing_;
    host::Seconds time_{};
};

/// The client's part and the server's. Each returns the common start on its own steady clock; the two agree to
/// within half a round trip of the idle link.
host::Seconds announce_start(Connection& connection, CommonStart& start);
host::Seconds await_start(Connection& connection);

}  // namespace slotbench::net
