#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/host/files.hpp"

namespace slotbench::host {

/// An event as perf spells it: PMU/event=0xec,umask=0x0f/.
struct EventName {
    struct Term {
        std::string name;
        std::uint64_t value = 1;
    };
    std::string pmu;
    std::vector<Term> terms;
};

/// Throws Error(bad_input).
EventName parse_event_name(std::string_view text);

/// What the kernel is asked to count.
struct EncodedEvent {
    std::uint32_t type = 0;
    std::array<std::uint64_t, 3> config{};
    std::vector<int> cpus;  ///< those that speak for an uncore PMU; empty where every CPU counts for itself
};

/// Encodes the event for its PMU, or for each numbered one of that name (uncore_cha_0, uncore_cha_1, ...), from their
/// format folders under `sysfs`. Throws Unsupported with what is missing.
std::vector<EncodedEvent> encode_event(const EventName& event, const Path& sysfs);

struct CpuModel {
    std::string vendor;
    std::uint32_t family = 0;
    std::uint32_t model = 0;
};

/// From the text of /proc/cpuinfo.
CpuModel parse_cpu_model(std::string_view cpuinfo);

/// Blank where the system has no such file.
CpuModel running_cpu_model();

/// The event that counts coherence probes on this processor, or the nearest one, if any is known.
std::optional<std::string> known_probe_event(const CpuModel& cpu);

/// Throws Unsupported on a system that has no perf events at all.
void require_perf_events();

/// Counts events across the whole machine from its construction on.
class EventCounter {
public:
    /// Throws Unsupported, saying whether the counter or the permission is missing.
    explicit EventCounter(const std::vector<EncodedEvent>& events);
    ~EventCounter();
    EventCounter(const EventCounter&) = delete;
    EventCounter& operator=(const EventCounter&) = delete;

    /// The sum so far, scaled up where the kernel shared the counter out. Nothing if it could not be read.
    [[nodiscard]] std::optional<double> total() const;

private:
    std::vector<int> descriptors_;
};

}  // namespace slotbench::host
