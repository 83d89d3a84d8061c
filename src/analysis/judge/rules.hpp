#pragma once

#include <fmt/ranges.h>

#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::analysis {

using WarningList = std::vector<results::Warning>;

/// Adds a warning that says what was seen, and then gives the table's remedy.
template <class... Values>
void warn(WarningList& warnings, const results::WarningCode& code, fmt::format_string<Values...> seen,
          Values&&... values) {
    warnings.emplace_back(code,
                          fmt::format("{}. {}", fmt::format(seen, std::forward<Values>(values)...), code.spec.remedy));
}

/// Each visible link of the path. A file from before they were saved has only the slot's own.
std::vector<results::PathLink> links_of(const results::Result& result);

WarningList figure_warnings(const results::Benchmark& benchmark, const results::Result& result);
WarningList slot_warnings(const results::Result& result);
WarningList expectation_warnings(const results::Result& result);

}  // namespace slotbench::analysis
