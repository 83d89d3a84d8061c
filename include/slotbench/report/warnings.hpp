#pragma once

#include <string>
#include <vector>

#include "slotbench/analysis/study.hpp"

// Warnings as they are shown: the most serious first, and each once, with all that it concerns in its message.

namespace slotbench::report {

using Warnings = std::vector<results::Warning>;

Warnings warnings_of(const results::Result& result);

/// Those of a group's runs and of its comparisons.
Warnings warnings_of(const analysis::Group& group);

/// "FAULT", "Unreliable", "Warning" or "Note".
std::string severity_word(results::Severity severity);

/// Wrapped for a terminal, a paragraph each.
std::string warnings_text(const Warnings& warnings, const std::string& indent = "");

}  // namespace slotbench::report
