#pragma once

#include <optional>
#include <string>

#include "slotbench/host/clocks.hpp"
#include "slotbench/host/perf_events.hpp"

namespace slotbench::benchmarks {

/// Nothing where the count did not rise clearly above what an idle machine gives.
std::optional<double> bytes_per_snoop(double bytes, double counted, double idle_per_second, host::Seconds duration);

/// Counts the CPU's cache snoops, which AMD calls probes, over stretches of GPU work.
class SnoopCounter {
public:
    /// Takes the idle baseline. Throws Unsupported with what is missing.
    explicit SnoopCounter(const std::string& event);

    void start();
    /// For the stretch since `start`, in which so many bytes were read.
    [[nodiscard]] std::optional<double> bytes_per_snoop_since_start(double bytes) const;

private:
    host::EventCounter counter_;
    double idle_per_second_ = 0;
    std::optional<double> count_at_start_;
    host::Stopwatch since_start_;
};

}  // namespace slotbench::benchmarks
