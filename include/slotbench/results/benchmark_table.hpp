#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "slotbench/results/benchmark.hpp"

namespace slotbench::results {

/// How a benchmark loads the GPU's PCIe link. One that leaves it alone is a control: no slot should move it.
enum class LinkUse { none, one_way, both_ways };

/// What varies along a benchmark's curve.
enum class Axis { buffer_size, message_size, link_load, time };

/// The kind of transfer, for those that are drawn and summed up together.
enum class Family { none, upload, download, net };

enum class Runs { by_default, when_named, with_soak, in_net_run, in_net_ntb };

/// All that is known of a benchmark apart from its code. The rows are in benchmark_rows.hpp.
struct BenchmarkSpec {
    std::string_view name;
    std::string_view title;
    std::string_view meaning;  ///< of the headline
    std::string_view unit;
    Better better = Better::unknown;
    LinkUse link_use = LinkUse::one_way;
    Axis axis = Axis::message_size;
    double floor_percent = 5;          ///< how far the headline moves between two runs of one slot
    double busy_over_best_look = 1.3;  ///< reads that much slower than the run's best show traffic that spoils it
    std::string_view control;          ///< the same work in VRAM
    std::string_view cpu_counterpart;  ///< the same transfer by the CPU
    Family family = Family::none;
    bool counts_cache_hits = false;  ///< the headline is then no speed of the link
    int page_order = 99;
    Runs runs = Runs::by_default;
    std::size_t copy_queues = 0;
    std::string_view at_a_glance;  ///< plain words for the few figures that a first screen shows; else empty
    bool second_round = false;     ///< a full run samples the headline again, far from its own turn
};

/// Every benchmark, in the order run.
std::span<const BenchmarkSpec> benchmark_table();

/// A name from a later release gets the defaults, with an empty `name` and `title`.
const BenchmarkSpec& spec_of(std::string_view name);

/// The benchmark before anything is measured.
Benchmark blank_benchmark(const BenchmarkSpec& spec);

}  // namespace slotbench::results
