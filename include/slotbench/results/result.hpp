#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/results/benchmark.hpp"
#include "slotbench/results/machine.hpp"

namespace slotbench::results {

inline constexpr std::uint32_t current_schema_version = 1;

enum class Source { measured, published, simulated, unknown };
constexpr auto names(Source /*tag*/) {
    using enum Source;
    return Names<Source, 3>{{{measured, "measured"}, {published, "published"}, {simulated, "simulated"}}};
}

struct Tool {
    std::optional<std::string> version;
    std::optional<std::string> commit;

    bool operator==(const Tool&) const = default;
    static void fields(auto& self, auto&& field) {
        field("version", self.version, "The release of slotbench");
        field("commit", self.commit, "The commit it was built from");
    }
};

struct Citation {
    std::string author;
    std::string title;
    std::optional<std::string> url;
    std::string note;

    bool operator==(const Citation&) const = default;
    static void fields(auto& self, auto&& field) {
        field("author", self.author, "Who measured it");
        field("title", self.title, "Where it appeared");
        field("url", self.url, "Where to read it");
        field("note", self.note, "How the figures were obtained", Presence::if_set);
    }
};

enum class ChainOrder { random, linear, unknown };
constexpr auto names(ChainOrder /*tag*/) {
    return Names<ChainOrder, 2>{{{ChainOrder::random, "random"}, {ChainOrder::linear, "linear"}}};
}

enum class LoadKind { vector, scalar, unknown };
constexpr auto names(LoadKind /*tag*/) {
    return Names<LoadKind, 2>{{{LoadKind::vector, "vector"}, {LoadKind::scalar, "scalar"}}};
}

/// The options that can change a figure. They hold no path or name of the user's.
struct Options {
    bool quick = false;
    std::optional<double> precision_percent;
    std::vector<std::uint64_t> sizes_bytes;
    std::optional<std::uint32_t> stride_bytes;
    std::optional<ChainOrder> order;
    std::optional<LoadKind> loads;
    std::string host_memory;
    std::optional<std::int32_t> numa_node;
    std::optional<bool> probes;
    std::string probe_event;
    std::optional<double> soak_s;
    std::optional<bool> no_delay;
    std::optional<double> duration_s;

    bool operator==(const Options&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("quick", self.quick, "Headlines alone");
        field("precision_percent", self.precision_percent, "The half width of the interval that ends sampling");
        field("sizes_bytes", self.sizes_bytes, "From --sizes", if_set);
        field("stride_bytes", self.stride_bytes, "The distance between the elements of a chain", if_set);
        field("order", self.order, "Of a chain: random or linear", if_set);
        field("loads", self.loads, "The chase's loads: scalar or vector", if_set);
        field("host_memory", self.host_memory, "cached, write-combined or a type's index", if_set);
        field("numa_node", self.numa_node, "The NUMA node that the run was bound to");
        field("probes", self.probes, "True with --probes", if_set);
        field("probe_event", self.probe_event, "The perf event that counted probes", if_set);
        field("soak_s", self.soak_s, "From --soak", if_set);
        field("no_delay", self.no_delay, "True with --no-delay", if_set);
        field("duration_s", self.duration_s, "From --duration", if_set);
    }
};

struct ExpectedLink {
    std::uint32_t generation = 0;
    std::uint32_t width = 0;

    bool operator==(const ExpectedLink&) const = default;
    static void fields(auto& self, auto&& field) {
        field("generation", self.generation, "4 for 16 GT/s, and so on");
        field("width", self.width, "Lanes");
    }
};

struct Expectations {
    std::optional<std::uint32_t> gpus;
    std::optional<ExpectedLink> link;
    std::optional<double> min_gb_per_s;

    bool operator==(const Expectations&) const = default;
    static void fields(auto& self, auto&& field) {
        field("gpus", self.gpus, "From --expect-gpus", Presence::if_set);
        field("link", self.link, "From --expect-link", Presence::if_set);
        field("min_gb_per_s", self.min_gb_per_s, "From --min-bandwidth", Presence::if_set);
    }
};

/// One result file.
struct Result {
    std::uint32_t schema_version = current_schema_version;
    Source source = Source::measured;
    std::optional<Citation> citation;
    Tool tool;
    std::optional<std::string> time;
    std::optional<std::uint64_t> seed;
    Options options;
    Platform platform;
    std::optional<Device> device;
    std::optional<Slot> slot;
    std::vector<Warning> warnings;
    std::vector<Benchmark> benchmarks;
    Expectations expected;
    std::optional<OtherUse> other_use;

    /// The first benchmark of that name if it has a headline with a value, else null.
    [[nodiscard]] const Benchmark* measured(std::string_view name) const;
    /// The `unreliable` warning that reaches this benchmark's figures, its own or the whole run's. Null if none does.
    [[nodiscard]] const Warning* doubt(const Benchmark& benchmark) const;

    bool operator==(const Result&) const = default;
    static void fields(auto& self, auto&& field) {
        field("schema_version", self.schema_version, "The version of this format", Presence::required);
        field("source", self.source, "Measured here, someone else's figure, or a run with --sysfs");
        field("citation", self.citation, "Whose figures a published result holds", Presence::if_set);
        field("tool", self.tool, "What wrote the file");
        field("time", self.time, "When the run began, in UTC (RFC 3339)");
        field("seed", self.seed, "Of the chains and the test data");
        field("options", self.options, "The options that can change a figure");
        field("expected", self.expected, "What the user required of the machine");
        field("platform", self.platform, "The machine");
        field("device", self.device, "The GPU; null in a host-to-host result");
        field("slot", self.slot, "Where the GPU sits; null in a host-to-host result");
        field("other_use", self.other_use, "Other programs on the GPU", Presence::if_set);
        field("warnings", self.warnings, "What is amiss with the machine or the slot");
        field("benchmarks", self.benchmarks, "In the order run", Presence::required);
    }
};

/// An empty result stamped with this build and the present time.
Result begin_result();

}  // namespace slotbench::results
