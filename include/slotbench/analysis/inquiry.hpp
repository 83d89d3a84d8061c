#pragma once

#include <optional>
#include <vector>

#include "slotbench/analysis/change.hpp"
#include "slotbench/analysis/limits.hpp"
#include "slotbench/analysis/outliers.hpp"

namespace slotbench::analysis {

/// What `compare` is asked.
struct Inquiry {
    std::span<const Run> runs;
    std::span<const SavedCheck> checks;
    std::span<const UnreadableFile> unreadable;
    bool is_pair = false;  ///< the second of two runs against the first, whatever they are
    /// How many of the runs and of the checks are earlier ones, to which each GPU is held.
    std::optional<std::pair<std::size_t, std::size_t>> baseline;
    bool baseline_is_guessed = false;  ///< then it is dropped if no GPU is on both sides
    std::optional<double> limit;       ///< as a share
    std::optional<SurveyLimits> survey;
    std::vector<std::string> between;  ///< empty, or the names of two pools to set side by side
};

struct Answers {
    Study study;
    std::vector<Breach> breaches;
    std::optional<Change> change;
    std::optional<Survey> survey;
    bool passes = true;
};

/// Throws Error(bad_input) where a check that was asked for has nothing to check.
Answers answers_to(const Inquiry& inquiry);

}  // namespace slotbench::analysis
