#include "snoop_counter.hpp"

#include <thread>

#include "slotbench/base/error.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {
namespace {

std::vector<host::EncodedEvent> encoded_snoop_event(const std::string& event) {
    host::require_perf_events();
    if (event.empty()) {
        throw Unsupported("the counter is missing: none is known for this processor. Name one with --probe-event");
    }
    return host::encode_event(host::parse_event_name(event), "/sys");
}

}  // namespace

std::optional<double> bytes_per_snoop(double bytes, double counted, double idle_per_second, host::Seconds duration) {
    const double idle = idle_per_second * duration.count();
    if (counted <= 1.25 * idle || counted - idle < 1) {
        return std::nullopt;
    }
    return results::rounded(bytes / (counted - idle));
}

SnoopCounter::SnoopCounter(const std::string& event) : counter_(encoded_snoop_event(event)) {
    start();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const auto count = counter_.total();
    if (!count || !count_at_start_) {
        throw Unsupported("the counter is missing: the kernel accepted the event but never counted it");
    }
    idle_per_second_ = (*count - *count_at_start_) / since_start_.elapsed().count();
}

void SnoopCounter::start() {
    count_at_start_ = counter_.total();
    since_start_ = {};
}

std::optional<double> SnoopCounter::bytes_per_snoop_since_start(double bytes) const {
    const auto count = counter_.total();
    if (!count || !count_at_start_) {
        return std::nullopt;
    }
    return bytes_per_snoop(bytes, *count - *count_at_start_, idle_per_second_, since_start_.elapsed());
}

}  // namespace slotbench::benchmarks
