#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "slotbench/analysis/study.hpp"
#include "slotbench/report/terminal.hpp"

// Warnings as they are shown: the most serious first, and each once, with all that it concerns in its message.

namespace slotbench::report {

using Warnings = std::vector<results::Warning>;

/// A warning's first sentence. The rest is the remedy.
std::string what_was_seen(const results::Warning& warning);

Warnings warnings_of(const results::Result& result);

/// Whether a benchmark's warnings are wanted. Its faults always are.
using BenchmarkFilter = std::function<bool(const std::string&)>;

/// Those of a group's runs and of its comparisons.
Warnings warnings_of(const analysis::Group& group, const BenchmarkFilter& wanted = {});

/// Those of all these groups, each naming the groups that gave it.
Warnings warnings_of(std::span<const analysis::Group> groups, const BenchmarkFilter& wanted = {});

/// Those of several subjects, such as the GPUs of a machine. An empty subject is not named.
Warnings merged_warnings(const std::vector<std::pair<std::string, Warnings>>& by_subject);

/// Of one run's warnings. The signs of a bad link share their remedy, so only its first fault gives it.
Warnings with_one_remedy(Warnings warnings);

/// "FAULT", "Unreliable", "Warning" or "Note".
std::string severity_word(results::Severity severity);

/// The most serious that fit in a few lines, without notes, and then how many are left out.
std::string warnings_at_a_glance(const Terminal& terminal, Warnings warnings);

}  // namespace slotbench::report
