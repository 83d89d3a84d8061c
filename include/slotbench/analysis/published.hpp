#pragma once

#include "slotbench/analysis/study.hpp"

namespace slotbench::analysis {

/// The files of results/published, which are built into the program.
const Study& published_study();

}  // namespace slotbench::analysis
