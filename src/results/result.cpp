#include "slotbench/results/result.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>

#include "slotbench/base/version.hpp"

namespace slotbench::results {

const Benchmark* Result::measured(std::string_view name) const {
    const auto found = std::ranges::find(benchmarks, name, &Benchmark::name);
    const bool usable =
        found != benchmarks.end() && found->status == Status::measured && found->headline && found->headline->value;
    return usable ? &*found : nullptr;
}

const Warning* Result::doubt(const Benchmark& benchmark) const {
    for (const auto* list : {&benchmark.warnings, &warnings}) {
        if (const auto found = std::ranges::find(*list, Severity::unreliable, &Warning::severity);
            found != list->end()) {
            return &*found;
        }
    }
    return nullptr;
}

Result begin_result() {
    Result result;
    result.tool = {version(), commit()};
    result.time = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
    return result;
}

}  // namespace slotbench::results
