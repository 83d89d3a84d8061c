#pragma once

#include <string>

#include "slotbench/results/result.hpp"

namespace slotbench::report {

/// A host-to-host result for a terminal: each path's interface and curves, then the headlines side by side.
std::string net_summary(const results::Result& result);

}  // namespace slotbench::report
