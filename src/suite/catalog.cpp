#include "slotbench/suite/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slotbench::suite {

benchmarks::Measure* measure_function(std::string_view name) {
#define GPU_BENCHMARK(function, row_name, ...) {(row_name), benchmarks::function},
#define NET_BENCHMARK(...)
    constexpr std::pair<std::string_view, benchmarks::Measure*> functions[] = {
#include "slotbench/results/benchmark_rows.hpp"
    };
#undef GPU_BENCHMARK
#undef NET_BENCHMARK
    const auto* found = std::ranges::find_if(functions, [&](const auto& row) { return row.first == name; });
    return found == std::end(functions) ? nullptr : found->second;
}

std::vector<results::BenchmarkSpec> select_benchmarks(const std::vector<std::string>& names, bool with_soak) {
    using results::Runs;
    std::vector<results::BenchmarkSpec> chosen;
    const auto choose = [&](const results::BenchmarkSpec& spec) {
        if (std::ranges::count(chosen, spec.name, &results::BenchmarkSpec::name) == 0) {
            chosen.push_back(spec);
        }
    };
    for (const auto& name : names) {
        const auto& spec = results::spec_of(name);
        if (measure_function(name) == nullptr) {
            throw Error(ExitCode::bad_input,
                        spec.runs == Runs::in_net_run
                            ? fmt::format("'{}' is not for `run`. Try `slotbench net run`.", name)
                            : fmt::format("there is no benchmark '{}'. `slotbench list` names them.", name));
        }
        if (spec.runs == Runs::with_soak && !with_soak) {
            throw Error(ExitCode::bad_input, "a soak needs a length. Try --soak 60.");
        }
        choose(spec);
    }
    for (const auto& spec : results::benchmark_table()) {
        if (with_soak ? spec.runs == Runs::with_soak : names.empty() && spec.runs == Runs::by_default) {
            choose(spec);
        }
    }
    return chosen;
}

}  // namespace slotbench::suite
