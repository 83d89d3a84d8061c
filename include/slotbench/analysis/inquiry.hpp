#pragma once

#include <optional>
#include <vector>

#include "slotbench/analysis/change.hpp"
#include "slotbench/analysis/limits.hpp"
#include "slotbench/analysis/outliers.hpp"

namespace slotbench::analysis {

/// The results of the first path, which come before the others.
struct FirstPath {
    std::size_t runs = 0;
    std::size_t checks = 0;
    bool is_baseline = false;    ///< by the user's word
    bool is_one_of_two = false;  ///< then it may be a baseline without that
    std::size_t folders = 0;     ///< among those two
};

/// What `compare` is asked.
struct Inquiry {
    std::span<const Run> runs;
    std::span<const SavedCheck> checks;
    std::span<const UnreadableFile> unreadable;
    bool is_pair = false;  ///< the second of two runs against the first, whatever they are
    FirstPath first;
    std::optional<double> limit;  ///< as a share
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
