#pragma once

#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::analysis {

using WarningList = std::vector<results::Warning>;

/// Each visible link of the path. A file from before they were saved has only the slot's own.
std::vector<results::PathLink> links_of(const results::Result& result);

WarningList figure_warnings(const results::Benchmark& benchmark, const results::Result& result);
WarningList slot_warnings(const results::Result& result);
WarningList expectation_warnings(const results::Result& result);

}  // namespace slotbench::analysis
