#pragma once

#include <array>
#include <optional>
#include <vector>

#include "slotbench/net/transfer.hpp"

namespace slotbench::net {

/// Turns a receiver's reads into rates over equal intervals, so that the samples' plain mean is bytes over time.
/// A read's bytes are spread over the time since the read before it. Transfers with a common start share one window.
class RateSampler {
public:
    explicit RateSampler(const Transfer& transfer);

    /// Notes a read that returned at `now`, on the clock of the common start. `drained` says that it left nothing
    /// waiting.
    void add(Seconds now, std::size_t bytes, bool drained);

    /// Whether the sender may stop.
    [[nodiscard]] bool done() const { return window_start_ && last_read_ >= *window_start_ + duration_ + cool_down_; }

    [[nodiscard]] std::vector<double> gbit_per_s() const;

private:
    void wait_for_start(Seconds now, bool drained);
    void spread(double bytes, double from_interval, double to_interval);

    Seconds warm_up_;
    Seconds duration_;
    Seconds cool_down_;
    std::optional<Seconds> first_read_;
    std::optional<Seconds> window_start_;
    Seconds last_read_{};
    int reads_since_warm_up_ = 0;
    bool common_window_ = false;
    double backlog_bytes_ = 0;
    int backlog_reads_ = 0;
    std::array<double, samples_per_point> bytes_{};
};

}  // namespace slotbench::net
