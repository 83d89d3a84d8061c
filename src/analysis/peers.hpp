#pragma once

#include <span>
#include <vector>

#include "slotbench/analysis/outliers.hpp"

// What a survey learns from like machines.

namespace slotbench::analysis {

/// A GPU's newest reliable headline of one benchmark.
struct Reading {
    const Run* run = nullptr;
    const results::Benchmark* entry = nullptr;
    double value = 0;
    double floor = 0;
    bool lower_is_better = false;
};

std::vector<Reading> readings_of(const Pool& state);

/// Adds to each GPU its outliers, its gaps, and the facts in which it differs. `readings` has a list for each GPU.
void hold_to_peers(std::span<GpuHealth> gpus, std::span<const std::vector<Reading>> readings,
                   const SurveyLimits& limits);

/// A row for each GPU that most like machines have and one lacks, and for each that a check left out.
std::vector<GpuHealth> missing_gpus(std::span<const GpuHealth> gpus);

}  // namespace slotbench::analysis
