#pragma once

#include <span>
#include <string>

#include "slotbench/analysis/faults.hpp"

// The sentence or two that a screen ends on and a page begins with.

namespace slotbench::report {

/// Whether a figure of the first screen is unreliable.
bool doubts_a_main_figure(const analysis::Pool& pool);

/// Of one slot or host: its fault if it has one, and its main figures in the user's terms.
std::string answer_of(const analysis::Pool& pool);

/// What one group's slots cost against each other, or the range of that cost over several groups.
std::string answer_of(std::span<const analysis::Group> groups);

}  // namespace slotbench::report
