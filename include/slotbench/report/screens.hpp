#pragma once

#include <optional>
#include <string>

#include "slotbench/analysis/limits.hpp"
#include "slotbench/analysis/outliers.hpp"

namespace slotbench::report {

/// One GPU's result: what was measured, the warnings, the headlines, a small plot of each curve, and the findings.
std::string run_summary(const results::Result& result);

/// A host-to-host result: each path's interface and curves, then the headlines side by side.
std::string net_summary(const results::Result& result);

/// Each group's tables and findings, for a terminal.
std::string study_text(const analysis::Study& study);

/// A group's comparisons and what follows from them, without the findings of its single slots.
std::string comparisons_text(const analysis::Group& group);

/// What a user with one slot's result should do to get a comparison.
std::string next_step(const results::Result& result);

std::string survey_text(const analysis::Survey& survey);

std::string breach_text(const analysis::Breach& breach, double limit);

/// What `compare --json` prints.
std::string study_json(const analysis::Study& study, const std::optional<analysis::Survey>& survey);

}  // namespace slotbench::report
