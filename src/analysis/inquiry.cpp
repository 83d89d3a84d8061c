#include "slotbench/analysis/inquiry.hpp"

#include <fmt/format.h>

#include "slotbench/analysis/selection.hpp"
#include "slotbench/base/error.hpp"

namespace slotbench::analysis {
namespace {

std::optional<Change> change_asked_for(const Inquiry& inquiry, std::size_t earlier_runs) {
    const auto before = inquiry.runs.first(earlier_runs);
    const auto after = inquiry.runs.subspan(earlier_runs);
    auto change = change_between(before, after, inquiry.limit);
    if (change.pairs.empty() && inquiry.baseline_is_guessed) {
        return std::nullopt;
    }
    if (before.empty() || after.empty()) {
        throw Error(ExitCode::bad_input,
                    before.empty() ? "--baseline holds no result of its own. Name the earlier results there."
                                   : "there is no result apart from those of --baseline. Name the later results too.");
    }
    if (change.pairs.empty() && change.went.empty()) {
        throw Error(ExitCode::bad_input,
                    "no GPU of --baseline is among the later results: none has the same machine and position. If a "
                    "machine's id has changed, as it does in a new container, give its runs the same --machine NAME.");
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
    if (inquiry.baseline) {
        answers.change = change_asked_for(inquiry, inquiry.baseline->first);
    }
    if (inquiry.survey) {
        const auto [runs, checks] =
            answers.change && inquiry.baseline ? *inquiry.baseline : std::pair<std::size_t, std::size_t>();
        answers.survey =
            survey_of(inquiry.runs.subspan(runs), inquiry.checks.subspan(checks), inquiry.unreadable, *inquiry.survey);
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
        answers.breaches = inquiry.limit ? breaches_of(answers.study, *inquiry.limit) : std::vector<Breach>();
    }
    answers.passes = answers.breaches.empty() && (!answers.survey || answers.survey->passes()) &&
                     (!answers.change || !inquiry.limit || answers.change->passes());
    return answers;
}

}  // namespace slotbench::analysis
