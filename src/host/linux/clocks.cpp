#include "slotbench/host/clocks.hpp"

#include <sys/resource.h>

#include <ctime>

namespace slotbench::host {
namespace {

Seconds read_clock(clockid_t clock) {
    timespec now{};
    ::clock_gettime(clock, &now);
    return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace

Seconds thread_cpu_time() {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

Seconds process_cpu_time() {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

std::optional<std::uint64_t> page_faults() {
    rusage usage{};
    if (::getrusage(RUSAGE_THREAD, &usage) != 0) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(usage.ru_minflt + usage.ru_majflt);
}

}  // namespace slotbench::host
