#include "slotbench/host/clocks.hpp"

#include "slotbench/host/windows_calls.hpp"

// clang-format off
#include <psapi.h>
// clang-format on

#include <algorithm>
#include <array>

namespace slotbench::host {
namespace {

/// The rate of the time stamp counter, in which Windows counts a thread's cycles.
double cycles_per_s() {
    static const double rate = [] {
        std::array<double, 5> rates{};  // the median sets aside a trial that was pre-empted
        for (double& trial : rates) {
            const Stopwatch watch;
            const auto first_cycle = __builtin_ia32_rdtsc();
            Seconds elapsed{};
            while (elapsed < std::chrono::microseconds(500)) {
                elapsed = watch.elapsed();
            }
            trial = static_cast<double>(__builtin_ia32_rdtsc() - first_cycle) / elapsed.count();
        }
        std::ranges::sort(rates);
        return rates[rates.size() / 2];
    }();
    return rate;
}

/// Cycles come first, because the plain times advance only in steps of 15.6 ms.
template <class QueryCycles, class QueryTimes>
Seconds cpu_time_of(HANDLE owner, QueryCycles query_cycles, QueryTimes query_times) {
    const double rate = cycles_per_s();
    if (ULONG64 cycles = 0; query_cycles(owner, &cycles) != 0 && cycles > 0) {
        return Seconds(static_cast<double>(cycles) / rate);
    }
    FILETIME created{}, exited{}, kernel{}, user{};
    query_times(owner, &created, &exited, &kernel, &user);
    const auto ticks = [](FILETIME time) { return std::uint64_t{time.dwHighDateTime} << 32U | time.dwLowDateTime; };
    return Seconds(static_cast<double>(ticks(kernel) + ticks(user)) * 100e-9);
}

}  // namespace

Seconds thread_cpu_time() {
    return cpu_time_of(::GetCurrentThread(), ::QueryThreadCycleTime, ::GetThreadTimes);
}

Seconds process_cpu_time() {
    return cpu_time_of(::GetCurrentProcess(), ::QueryProcessCycleTime, ::GetProcessTimes);
}

std::optional<std::uint64_t> page_faults() {
    PROCESS_MEMORY_COUNTERS counters{};
    // No process gets this far without a fault, so zero means that they are not counted, as under Wine.
    if (::GetProcessMemoryInfo(::GetCurrentProcess(), &counters, sizeof counters) == 0 ||
        counters.PageFaultCount == 0) {
        return std::nullopt;
    }
    return counters.PageFaultCount;
}

}  // namespace slotbench::host
