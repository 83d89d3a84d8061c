#pragma once

#include <string>
#include <vector>

#include "slotbench/analysis/slot_labels.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/tables.hpp"
#include "slotbench/report/terminal.hpp"

// What `run`, `net run` and `compare` print. Each is one screen that ends on the answer, unless details are asked for.

namespace slotbench::report {

/// "See `slotbench explain CODE...`.", with the most serious codes that fit in `room` columns, and at least one. Empty
/// if there are only notes.
std::string pointer_to_explain(std::vector<results::Warning> shown, std::size_t room);

enum class Detail { glance, every_headline, all };

/// What was measured, the warnings and the figures. All details add a small plot of each curve, and the findings.
std::string run_summary(const Terminal& terminal, const results::Result& result, Detail detail);

/// Warns where the slot's label contradicts its saved runs. Otherwise it says so if the label was taken from them.
std::string label_remark(const Terminal& terminal, const std::string& label, const analysis::LabelHistory& history,
                         bool is_inherited);

/// What to do after a run whose neighbours lie in `folder`. On a machine that `suits_check`, nobody moves a card.
std::string run_advice(const results::Result& result, const analysis::Group& around, const std::string& folder,
                       bool suits_check);

/// The end of a run's screen: how it stands against the other slots in `around`, what to do next, and the answer.
std::string run_conclusion(const Terminal& terminal, const results::Result& result, const analysis::Group& around,
                           const std::string& advice, Detail detail);

/// What a user with one slot's result should do to get a comparison.
std::string next_step(const results::Result& result);

/// A host-to-host result: each path's interface and curves, then the headlines side by side.
std::string net_summary(const Terminal& terminal, const results::Result& result);

std::string study_text(const Terminal& terminal, const analysis::Study& study, Detail detail);

/// Each with its caption, notes and warnings, and an empty line after it.
std::string tables_text(const Terminal& terminal, const std::vector<Table>& tables);

}  // namespace slotbench::report
