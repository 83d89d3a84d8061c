#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <system_error>

#include "slotbench/base/error.hpp"
#include "slotbench/host/perf_events.hpp"

namespace slotbench::host {
namespace {

int open_event(const EncodedEvent& event, int cpu) {
    perf_event_attr attributes{};  // uncore PMUs refuse every exclude_ bit
    attributes.size = sizeof attributes;
    attributes.type = event.type;
    attributes.config = event.config[0];
    attributes.config1 = event.config[1];
    attributes.config2 = event.config[2];
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    return static_cast<int>(::syscall(SYS_perf_event_open, &attributes, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC));
}

std::string why_not_opened(int error) {
    if (error == EACCES || error == EPERM) {
        return "the permission is missing: run as root or with CAP_PERFMON, or set kernel.perf_event_paranoid to 0";
    }
    return "the counter is missing: the kernel refused the event (" + std::generic_category().message(error) + ")";
}

}  // namespace

void require_perf_events() {}

EventCounter::EventCounter(const std::vector<EncodedEvent>& events) {
    std::vector<int> every_cpu(static_cast<std::size_t>(std::max(1L, ::sysconf(_SC_NPROCESSORS_CONF))));
    std::iota(every_cpu.begin(), every_cpu.end(), 0);
    for (const auto& event : events) {
        for (const int cpu : event.cpus.empty() ? every_cpu : event.cpus) {
            const int descriptor = open_event(event, cpu);
            const int error = errno;
            if (descriptor >= 0) {
                descriptors_.push_back(descriptor);
            } else if (error != ENODEV || descriptors_.empty()) {  // ENODEV: that CPU is offline
                std::ranges::for_each(descriptors_, ::close);
                throw Unsupported(why_not_opened(error));
            }
        }
    }
}

EventCounter::~EventCounter() {
    std::ranges::for_each(descriptors_, ::close);
}

std::optional<double> EventCounter::total() const {
    double sum = 0;
    for (const int descriptor : descriptors_) {
        struct {
            std::uint64_t count, enabled_ns, running_ns;
        } reading{};
        if (::read(descriptor, &reading, sizeof reading) != sizeof reading || reading.running_ns == 0) {
            return std::nullopt;
        }
        sum += static_cast<double>(reading.count) * static_cast<double>(reading.enabled_ns) /
               static_cast<double>(reading.running_ns);
    }
    return sum;
}

}  // namespace slotbench::host
