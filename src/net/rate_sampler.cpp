#include "slotbench/net/rate_sampler.hpp"

#include <algorithm>

namespace slotbench::net {
namespace {

constexpr Seconds prompt_read{0.005};
constexpr int reads_to_empty_any_queue = 64;
/// Streams that start together on one link overfill its queue, and TCP takes 0.2 s or more to resend what is lost.
constexpr Seconds least_common_warm_up{0.5};

}  // namespace

RateSampler::RateSampler(const Transfer& transfer)
    : warm_up_(transfer.warm_up()),
      duration_(transfer.duration),
      cool_down_(transfer.together ? transfer.warm_up() : Seconds{}) {
    if (transfer.common_start) {
        common_window_ = true;
        last_read_ = *transfer.common_start;
        window_start_ = last_read_ + std::max(warm_up_, least_common_warm_up);
    }
}

void RateSampler::add(Seconds now, std::size_t bytes, bool drained) {
    // A common window cannot wait for an empty queue, so all that queued in a stall is spread over that stall.
    backlog_bytes_ += static_cast<double>(bytes);
    if (common_window_ && !drained && now - last_read_ >= prompt_read && ++backlog_reads_ < reads_to_empty_any_queue) {
        return;
    }
    if (window_start_) {
        const auto interval = duration_ / samples_per_point;
        spread(backlog_bytes_, (last_read_ - *window_start_) / interval, (now - *window_start_) / interval);
    } else {
        wait_for_start(now, drained);
    }
    last_read_ = now;
    backlog_bytes_ = 0;
    backlog_reads_ = 0;
}

// Bytes that queued before the window and were read inside it would make the link look faster than it is. So the
// window opens on a prompt read that emptied the queue. Where the receiver is the bottleneck there is none, and the
// queue stays as long as it was.
void RateSampler::wait_for_start(Seconds now, bool drained) {
    first_read_ = first_read_.value_or(now);
    if (now - *first_read_ < warm_up_) {
        return;
    }
    if ((drained && now - last_read_ < prompt_read) || ++reads_since_warm_up_ > reads_to_empty_any_queue) {
        window_start_ = now;
    }
}

void RateSampler::spread(double bytes, double from_interval, double to_interval) {
    if (from_interval < 0) {
        if (to_interval <= 0) {
            return;
        }
        bytes *= to_interval / (to_interval - from_interval);
        from_interval = 0;
    }
    for (auto index = static_cast<std::size_t>(from_interval); index < bytes_.size(); ++index) {
        const auto end = static_cast<double>(index + 1);
        const double part = to_interval <= end ? bytes : bytes * (end - from_interval) / (to_interval - from_interval);
        bytes_[index] += part;
        if (to_interval <= end) {
            return;
        }
        bytes -= part;
        from_interval = end;
    }
}

std::vector<double> RateSampler::gbit_per_s() const {
    const auto interval = duration_ / samples_per_point;
    std::vector<double> rates(bytes_.size());
    std::ranges::transform(bytes_, rates.begin(), [&](double bytes) { return bytes * 8e-9 / interval.count(); });
    return rates;
}

}  // namespace slotbench::net
