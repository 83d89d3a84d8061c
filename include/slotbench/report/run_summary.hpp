#pragma once

#include <string>

#include "slotbench/results/result.hpp"

namespace slotbench::report {

/// One GPU's result for a terminal: what was measured, the headlines, a small plot of each curve, and the warnings.
std::string run_summary(const results::Result& result);

}  // namespace slotbench::report
