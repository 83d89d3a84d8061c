#include "slotbench/base/error.hpp"
#include "slotbench/host/perf_events.hpp"

namespace slotbench::host {

void require_perf_events() {
    throw Unsupported("counting probes needs Linux's perf events");
}

EventCounter::EventCounter(const std::vector<EncodedEvent>& /*events*/) {
    require_perf_events();
}

EventCounter::~EventCounter() = default;

std::optional<double> EventCounter::total() const {
    return std::nullopt;
}

}  // namespace slotbench::host
