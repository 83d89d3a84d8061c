#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/activity.hpp"
#include "slotbench/results/pci.hpp"
#include "slotbench/results/point.hpp"
#include "slotbench/results/warning.hpp"

namespace slotbench::results {

enum class Better { lower, higher, unknown };
constexpr auto names(Better /*tag*/) {
    return Names<Better, 2>{{{Better::lower, "lower"}, {Better::higher, "higher"}}};
}

enum class Failure { wrong_data, device_lost, out_of_memory, other, unknown };
constexpr auto names(Failure /*tag*/) {
    using enum Failure;
    return Names<Failure, 4>{
        {{wrong_data, "wrong_data"}, {device_lost, "device_lost"}, {out_of_memory, "out_of_memory"}, {other, "other"}}};
}

struct MemoryUse {
    std::uint32_t type = 0;
    std::uint32_t heap = 0;
    std::vector<std::string> flags;
    std::optional<std::int32_t> numa_node;
    std::string imported_from;

    bool operator==(const MemoryUse&) const = default;
    static void fields(auto& self, auto&& field) {
        field("type", self.type, "The index of the Vulkan memory type");
        field("heap", self.heap, "The index of its heap");
        field("flags", self.flags, "Its property flags");
        field("numa_node", self.numa_node, "Where the host pages really were; null if the system would not say");
        field("imported_from", self.imported_from, "cuda, for host memory that bypasses an NVIDIA GPU's cache",
              Presence::if_set);
    }
};

struct QueueUse {
    std::uint32_t family = 0;
    bool transfer_only = false;

    bool operator==(const QueueUse&) const = default;
    static void fields(auto& self, auto&& field) {
        field("family", self.family, "The index of the Vulkan queue family");
        field("transfer_only", self.transfer_only, "Only such a queue is sure to be a copy engine");
    }
};

/// How the link held up in a soak.
struct LinkHealth {
    LinkState slowest;
    std::optional<std::uint64_t> downtrainings;
    std::optional<std::uint64_t> pcie_errors;

    bool operator==(const LinkHealth&) const = default;
    static void fields(auto& self, auto&& field) {
        field("slowest", self.slowest, "The slowest state in which the link was seen");
        field("downtrainings", self.downtrainings, "How often it was seen to drop in speed or width");
        field("pcie_errors", self.pcie_errors, "How far the error counters (AER) of the path rose");
    }
};

struct Benchmark {
    std::string name;
    std::string path;
    std::string direction;
    Status status = Status::measured;
    std::string reason;
    std::optional<Failure> failure;
    std::string unit;
    Better better = Better::unknown;
    std::string headline_meaning;
    std::optional<Point> headline;
    std::vector<Point> points;
    std::optional<Percentiles> percentiles;
    std::vector<Bin> histogram;
    std::optional<double> l2_plateau_gb_per_s;
    std::optional<double> peak_gb_per_s;
    std::optional<double> peak_share_of_link;
    std::optional<std::uint64_t> overtakes_cpu_at_bytes;
    std::optional<double> memcpy_gb_per_s;
    std::optional<std::uint64_t> data_errors;
    std::optional<LinkState> slowest_link;
    std::optional<LinkHealth> link_health;
    std::optional<MemoryUse> memory;
    std::optional<QueueUse> queue;
    std::optional<bool> copied_as_images;
    std::string dma_memory_obstacle;
    std::optional<std::string> clock;
    std::optional<bool> timestamps_may_lag;
    std::vector<double> rounds;
    std::vector<Activity> activity;
    std::optional<GpuClocks> gpu_clocks;
    std::optional<double> fastest_vram_read_ns;
    std::optional<NetInterface> net_interface;
    std::optional<double> duration_s;
    std::optional<double> longest_submission_ms;
    std::vector<Warning> warnings;

    [[nodiscard]] bool went_wrong() const { return status == Status::failed || data_errors > 0U; }
    [[nodiscard]] std::string what_went_wrong() const {
        return status == Status::failed ? reason : "data came back changed";
    }

    bool operator==(const Benchmark&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("name", self.name, "As `slotbench list` prints it", Presence::required);
        field("path", self.path, "Host to host: loopback, peer-1, and so on", if_set);
        field("direction", self.direction, "Host to host: which end sent", if_set);
        field("status", self.status, "Only a measured benchmark has a headline", Presence::required);
        field("reason", self.reason, "Why it was skipped or failed", if_set);
        field("failure", self.failure, "What kind of failure it was", if_set);
        field("unit", self.unit, "Of every value and sample: ns, GB/s or Gbit/s");
        field("better", self.better, "Which way is good");
        field("headline_meaning", self.headline_meaning, "What the headline measures, in words", if_set);
        field("headline", self.headline, "The one figure to compare", if_set);
        field("points", self.points, "The curve");
        field("percentiles", self.percentiles, "Of single events", if_set);
        field("histogram", self.histogram, "Of single events", if_set);
        field("l2_plateau_gb_per_s", self.l2_plateau_gb_per_s, "Read bandwidth on L2 hits", if_set);
        field("peak_gb_per_s", self.peak_gb_per_s, "The most that crossed the link", if_set);
        field("peak_share_of_link", self.peak_share_of_link, "That peak over the link's theoretical rate", if_set);
        field("overtakes_cpu_at_bytes", self.overtakes_cpu_at_bytes, "From this size DMA beats CPU copying", if_set);
        field("memcpy_gb_per_s", self.memcpy_gb_per_s, "Plain memcpy through the same mapping", if_set);
        field("data_errors", self.data_errors, "Words that a soak found damaged", if_set);
        field("slowest_link", self.slowest_link, "The slot's link at its worst, read after each point", if_set);
        field("link_health", self.link_health, "How the link held up in a soak", if_set);
        field("memory", self.memory, "The memory under test", if_set);
        field("queue", self.queue, "The queue that did the work", if_set);
        field("copied_as_images", self.copied_as_images, "True where large messages went by image commands", if_set);
        field("dma_memory_obstacle", self.dma_memory_obstacle, "Why copies went through the GPU's cache", if_set);
        field("timestamps_may_lag", self.timestamps_may_lag, "The GPU counted far less time than the CPU", if_set);
        field("clock", self.clock, "What timed it: gpu_timestamp, shader_clock or host", if_set);
        field("rounds", self.rounds, "The headline of each round, where its samples are from several", if_set);
        field("activity", self.activity, "Looks at what else used the GPU, before and after each round", if_set);
        field("gpu_clocks", self.gpu_clocks, "As the headline's sampling ended", if_set);
        field("fastest_vram_read_ns", self.fastest_vram_read_ns, "The CPU's, over the mapped buffers used", if_set);
        field("interface", self.net_interface, "Host to host: the interface used", if_set);
        field("duration_s", self.duration_s, "How long the benchmark took", if_set);
        field("longest_submission_ms", self.longest_submission_ms, "The longest that the GPU was held", if_set);
        field("warnings", self.warnings, "Reasons for care in reading this benchmark");
    }
};

}  // namespace slotbench::results
