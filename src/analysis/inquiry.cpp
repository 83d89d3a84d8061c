#include "slotbench/analysis/inquiry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/selection.hpp"
#include "slotbench/base/error.hpp"

namespace slotbench::analysis {
namespace {

constexpr std::string_view new_id_advice =
    "If a machine's id has changed, as it does in a new container, give its runs the same --machine NAME.";

/// Two paths under a limit, or the files of two checks, may be a before and an after.
bool implies_baseline(const Inquiry& inquiry) {
    return inquiry.first.is_one_of_two && !inquiry.is_pair && inquiry.between.empty() &&
           (inquiry.limit || (inquiry.first.folders == 0 && !inquiry.survey));
}

/// One run beside a folder that has its slot and others: the limit may be meant between the times, or the slots.
bool may_mean_slots(const Inquiry& inquiry, const Change& change) {
    const auto& first = inquiry.first;
    const auto is_lone_run = [&](std::size_t runs, std::size_t checks, const std::vector<const Run*>& unpaired) {
        const auto& paired = change.pairs.front().pools.front().result();
        return runs == 1 && checks == 0 && std::ranges::any_of(unpaired, [&](const Run* run) {
                   return machine_of(run->result) == machine_of(paired) && gpu_of(run->result) == gpu_of(paired);
               });
    };
    return first.folders == 1 &&
           (is_lone_run(first.runs, first.checks, change.came) ||
            is_lone_run(inquiry.runs.size() - first.runs, inquiry.checks.size() - first.checks, change.went));
}

/// With no GPU on both sides, a limit on two paths still has a meaning if they hold two slots of one machine.
void require_comparison_across(const Inquiry& inquiry, const Study& study) {
    const auto is_first = [&](const Run* run) { return run < inquiry.runs.data() + inquiry.first.runs; };
    for (const auto& group : study) {
        for (const auto& comparison : group.comparisons) {
            if (!comparison.differences.empty() &&
                is_first(comparison.baseline->runs.back()) != is_first(comparison.other->runs.back())) {
                return;
            }
        }
    }
    throw Error(ExitCode::bad_input,
                fmt::format("--fail-above found nothing in the second path to hold to the first: no GPU in the same "
                            "position, and no other slot of the same machine. {} To hold each machine's slots to each "
                            "other, name one folder.",
                            new_id_advice));
}

std::optional<Change> change_asked_for(const Inquiry& inquiry) {
    const bool is_implied = !inquiry.first.is_baseline;
    const auto before = inquiry.runs.first(inquiry.first.runs);
    const auto after = inquiry.runs.subspan(inquiry.first.runs);
    if ((before.empty() || after.empty()) && (!is_implied || inquiry.limit)) {
        const auto* baseline = is_implied ? "the first path, which --fail-above takes for the baseline" : "--baseline";
        throw Error(
            ExitCode::bad_input,
            before.empty()
                ? fmt::format("there is no result of its own in {}. Name the earlier results there.", baseline)
                : fmt::format("there is no result apart from those of {}. Name the later results too.", baseline));
    }
    auto change = change_between(before, after, inquiry.limit);
    if (change.pairs.empty() && is_implied) {
        return std::nullopt;
    }
    if (is_implied && may_mean_slots(inquiry, change)) {
        throw Error(ExitCode::bad_input,
                    "--fail-above cannot tell what to check: the folder has the file's slot, and other slots too. For "
                    "before and after, name the earlier with --baseline. For slot against slot, name one folder.");
    }
    if (change.pairs.empty() && change.passes()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("no GPU of --baseline is among the later results: none has the same machine and "
                                "position. {}",
                                new_id_advice));
    }
    if (inquiry.limit && change.shifts.empty() && change.passes()) {
        throw Error(
            ExitCode::bad_input,
            "--fail-above has no headline to check: no GPU has a reliable one of the same benchmark before and after.");
    }
    return change;
}

}  // namespace

Answers answers_to(const Inquiry& inquiry) {
    Answers answers;
    if (inquiry.limit) {
        require_possible_values(inquiry.runs);
    }
    if (inquiry.first.is_baseline || implies_baseline(inquiry)) {
        answers.change = change_asked_for(inquiry);
    }
    if (inquiry.survey) {
        const auto earlier = answers.change ? inquiry.first : FirstPath{};
        answers.survey = survey_of(inquiry.runs.subspan(earlier.runs), inquiry.checks.subspan(earlier.checks),
                                   inquiry.unreadable, *inquiry.survey);
        if (answers.survey->is_empty()) {
            throw Error(ExitCode::bad_input,
                        fmt::format("--outliers needs a GPU that it can judge: one whose `slotbench check` was "
                                    "conclusive, or one with reliable results from at least {} machines with the same "
                                    "platform, GPU model and PCI address. Put them all in one folder, and name that.",
                                    least_peers));
        }
    }
    if (!answers.change && (!answers.survey || inquiry.limit)) {
        if (inquiry.runs.empty()) {
            throw Error(ExitCode::bad_input, "these files hold no GPU.");
        }
        answers.study =
            inquiry.is_pair ? study_of_pair(inquiry.runs.front(), inquiry.runs.back()) : study_of(inquiry.runs);
        if (inquiry.between.size() == 2) {
            answers.study = study_between(answers.study, inquiry.between[0], inquiry.between[1]);
        }
        if (inquiry.limit && implies_baseline(inquiry)) {
            require_comparison_across(inquiry, answers.study);
        }
        answers.breaches = inquiry.limit ? breaches_of(answers.study, *inquiry.limit) : std::vector<Breach>();
    }
    answers.passes = answers.breaches.empty() && (!answers.survey || answers.survey->passes()) &&
                     (!answers.change || !inquiry.limit || answers.change->passes());
    return answers;
}

}  // namespace slotbench::analysis
