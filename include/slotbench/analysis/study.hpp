#pragma once

#include <span>
#include <string>
#include <vector>

#include "slotbench/analysis/comparison.hpp"

namespace slotbench::analysis {

/// One machine with one model of GPU, or the two files that the user set side by side. Its comparisons point into its
/// pools, so it moves but is not copied.
struct Group {
    Group() = default;
    Group(Group&&) noexcept = default;
    Group& operator=(Group&&) noexcept = default;
    Group(const Group&) = delete;
    Group& operator=(const Group&) = delete;
    ~Group() = default;

    std::string title;        ///< the platform, and the machine where several have that platform
    std::vector<Pool> pools;  ///< never empty; the baseline first
    std::vector<Comparison> comparisons;
    std::vector<results::Warning> warnings;
};

/// The user's own groups come before published ones, and among each those with something to compare come first.
using Study = std::vector<Group>;

/// Groups by machine and GPU model, pools repeated runs, and compares each pool with the slot nearest the CPU.
Study study_of(std::span<const Run> runs);

/// The groups that an answer is about. Beside published results, those are the user's own that compare slots, or else
/// the one measured last: a folder of other people's results may hold measured ones too.
std::vector<const Group*> subjects_of(std::span<const Group> groups);

/// Whether they are all of one machine, as its several GPU models are.
bool is_one_machine(std::span<const Group> groups);

/// Sets other slots against the fairest pool of the baseline slot, and that slot's own pools against its first.
void compare_with_baseline(Group& group);

/// The pool of `latest` against the fairest pool of each other slot.
Group compared_with_other_slots(const Run& latest, const std::vector<Pool>& pools);

/// The files of results/published, which are built into the program.
const Study& published_study();

/// The second run against the first, whatever they are.
Study study_of_pair(const Run& baseline, const Run& other);

/// The slot of `latest` against each other slot that `saved` has for its machine and GPU model, the one nearer the CPU
/// being the baseline. Saved runs that agree with `latest` are pooled with it.
Group group_around(const Run& latest, std::span<const Run> saved);

}  // namespace slotbench::analysis
