#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/fields.hpp"
#include "slotbench/results/net.hpp"

namespace slotbench::results {

enum class Status { measured, skipped, failed, unknown };
constexpr auto names(Status /*tag*/) {
    using enum Status;
    return Names<Status, 3>{{{measured, "measured"}, {skipped, "skipped"}, {failed, "failed"}}};
}

enum class StoppedBy { precision, time_budget, unknown };
constexpr auto names(StoppedBy /*tag*/) {
    using enum StoppedBy;
    return Names<StoppedBy, 2>{{{precision, "precision"}, {time_budget, "time_budget"}}};
}

/// The low and the high end.
using Interval = std::array<double, 2>;

struct Percentiles {
    double p50 = 0;
    double p99 = 0;
    double p99_9 = 0;

    bool operator==(const Percentiles&) const = default;
    static void fields(auto& self, auto&& field) {
        field("p50", self.p50, "The median", Presence::required);
        field("p99", self.p99, "The 99th percentile", Presence::required);
        field("p99_9", self.p99_9, "The 99.9th percentile", Presence::required);
    }
};

struct Bin {
    double low = 0;
    double high = 0;
    std::uint64_t count = 0;

    bool operator==(const Bin&) const = default;
    static void fields(auto& self, auto&& field) {
        field("low", self.low, "The lower edge", Presence::required);
        field("high", self.high, "The upper edge", Presence::required);
        field("count", self.count, "Values between the edges", Presence::required);
    }
};

/// One figure: a headline, or a point of a curve.
struct Point {
    std::optional<std::uint64_t> size_bytes;
    std::optional<double> load_gb_per_s;
    std::optional<double> time_s;
    Status status = Status::measured;
    std::string reason;
    std::optional<double> value;
    std::optional<Interval> ci95;
    std::vector<double> samples;
    std::optional<StoppedBy> stopped_by;
    std::string qualifier;
    std::string derived;
    std::optional<Interval> range;
    std::optional<bool> cold;
    std::optional<std::uint64_t> page_faults;
    std::optional<double> cpu_s_per_gib;
    std::optional<double> bytes_per_probe;
    std::optional<Percentiles> percentiles;
    std::optional<NetCost> net;

    bool operator==(const Point&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("size_bytes", self.size_bytes, "The size of the buffer or message", if_set);
        field("load_gb_per_s", self.load_gb_per_s, "The bandwidth drawn beside the measurement", if_set);
        field("time_s", self.time_s, "Seconds since a soak began", if_set);
        field("status", self.status, "Only a measured point has a value");
        field("reason", self.reason, "Why there is no value", if_set);
        field("value", self.value, "In the benchmark's unit", if_set);
        field("ci95", self.ci95, "The 95 % interval within this run; null for a published figure");
        field("samples", self.samples, "In the order taken");
        field("stopped_by", self.stopped_by, "What ended the sampling", if_set);
        field("qualifier", self.qualifier, "A published figure's own hedge: about, just above", if_set);
        field("derived", self.derived, "The sum that gave a published figure, where it was not stated", if_set);
        field("range", self.range, "A figure published as a range; the value is then its middle", if_set);
        field("cold", self.cold, "True where fresh lines were timed, since warming would not fit a submission", if_set);
        field("page_faults", self.page_faults, "Page faults while timing", if_set);
        field("cpu_s_per_gib", self.cpu_s_per_gib, "CPU seconds spent for each GiB moved", if_set);
        field("bytes_per_probe", self.bytes_per_probe, "Bytes read for each coherence probe, with --probes", if_set);
        field("percentiles", self.percentiles, "Of single events, or of samples that are unstable", if_set);
        field("net", self.net, "What a host-to-host transfer cost", if_set);
    }
};

}  // namespace slotbench::results
