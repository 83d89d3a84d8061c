#include "slotbench/benchmarks/probe_counter.hpp"

#include <thread>

#include "slotbench/base/error.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {
namespace {

std::vector<host::EncodedEvent> encoded_probe_event(const Settings& settings) {
    host::require_perf_events();
    const auto event = probe_event_for(settings);
    if (!event) {
        throw Unsupported("the counter is missing: none is known for this processor. Name one with --probe-event");
    }
    return host::encode_event(host::parse_event_name(*event), "/sys");
}

}  // namespace

std::optional<double> bytes_per_probe(double bytes, double counted, double idle_per_second, host::Seconds duration) {
    const double idle = idle_per_second * duration.count();
    if (counted <= 1.25 * idle || counted - idle < 1) {
        return std::nullopt;
    }
    return results::rounded(bytes / (counted - idle));
}

std::optional<std::string> probe_event_for(const Settings& settings) {
    if (settings.probe_event) {
        return settings.probe_event;
    }
    return host::known_probe_event(host::running_cpu_model());
}

ProbeCounter::ProbeCounter(const Settings& settings) : counter_(encoded_probe_event(settings)) {
    start();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    const auto count = counter_.total();
    if (!count || !count_at_start_) {
        throw Unsupported("the counter is missing: the kernel accepted the event but never counted it");
    }
    idle_per_second_ = (*count - *count_at_start_) / since_start_.elapsed().count();
}

void ProbeCounter::start() {
    count_at_start_ = counter_.total();
    since_start_ = {};
}

std::optional<double> ProbeCounter::bytes_per_probe_since_start(double bytes) const {
    const auto count = counter_.total();
    if (!count || !count_at_start_) {
        return std::nullopt;
    }
    return bytes_per_probe(bytes, *count - *count_at_start_, idle_per_second_, since_start_.elapsed());
}

}  // namespace slotbench::benchmarks
