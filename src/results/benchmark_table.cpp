#include "slotbench/results/benchmark_table.hpp"

#include <algorithm>

namespace slotbench::results {
namespace {

#define GPU_BENCHMARK(function, name_, title_, meaning_, unit_, better_, link_use_, axis_, ...) \
    {.name = (name_),                                                                           \
     .title = (title_),                                                                         \
     .meaning = (meaning_),                                                                     \
     .unit = (unit_),                                                                           \
     .better = Better::better_,                                                                 \
     .link_use = LinkUse::link_use_,                                                            \
     .axis = Axis::axis_,                                                                       \
     __VA_ARGS__},
#define NET_BENCHMARK(name, title, meaning, unit, better, ...) \
    GPU_BENCHMARK(, name, title, meaning, unit, better, one_way, message_size, __VA_ARGS__)
constexpr BenchmarkSpec benchmark_specs[] = {
#include "slotbench/results/benchmark_rows.hpp"
};
#undef GPU_BENCHMARK
#undef NET_BENCHMARK

}  // namespace

std::span<const BenchmarkSpec> benchmark_table() {
    return benchmark_specs;
}

const BenchmarkSpec& spec_of(std::string_view name) {
    static constexpr BenchmarkSpec unlisted;
    const auto* found = std::ranges::find(benchmark_specs, name, &BenchmarkSpec::name);
    return found == std::end(benchmark_specs) ? unlisted : *found;
}

Benchmark blank_benchmark(const BenchmarkSpec& spec) {
    return {.name = std::string(spec.name),
            .unit = std::string(spec.unit),
            .better = spec.better,
            .headline_meaning = std::string(spec.meaning)};
}

}  // namespace slotbench::results
