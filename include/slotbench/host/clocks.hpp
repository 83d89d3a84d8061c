#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

namespace slotbench::host {

using Seconds = std::chrono::duration<double>;

class Stopwatch {
public:
    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// User and system time so far.
Seconds thread_cpu_time();
Seconds process_cpu_time();

/// Page faults so far: the calling thread's on Linux, the process's on Windows.
std::optional<std::uint64_t> page_faults();

}  // namespace slotbench::host
