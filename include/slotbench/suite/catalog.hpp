#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/benchmarks/benchmarks.hpp"

namespace slotbench::suite {

enum class Runs { by_default, when_named, with_soak };

struct Entry {
    std::string_view name;
    std::string_view unit;
    std::string_view headline_meaning;
    benchmarks::Measure* measure;
    std::size_t copy_queues = 0;
    Runs runs = Runs::by_default;
};

/// Every benchmark of `slotbench run`, in the order run.
std::span<const Entry> catalog();

/// Those named, once each; with none named, the default set, or the soak alone if one was asked for.
/// Throws Error(bad_input) for a name that is not in the catalog.
std::vector<Entry> select_benchmarks(const std::vector<std::string>& names, bool with_soak);

}  // namespace slotbench::suite
