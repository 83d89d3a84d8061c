#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/analysis/inquiry.hpp"
#include "slotbench/report/terminal.hpp"

// What `compare` says of many GPUs: before and after, and a fleet's health.

namespace slotbench::report {

/// One screen that ends on the answer. The limit is a share. With `details`, no list is cut short.
std::string change_text(const Terminal& terminal, const analysis::Change& change, std::optional<double> limit,
                        bool details);

/// A few lines for the end of a run: what has changed since the last run in this slot.
std::string last_run_text(const Terminal& terminal, const analysis::Change& change);

/// Names every GPU that is not ok. With `details`, the others too.
std::string survey_text(const Terminal& terminal, const analysis::Survey& survey, bool details);

/// Why a GPU is not ok, in plain sentences. Empty if it is.
std::string cause_text(const analysis::GpuHealth& gpu);

/// Machines and addresses, but "node-3 (8 GPUs)" for three or more of one machine. Beyond `most` names, a count.
std::string gpu_list(const std::vector<std::pair<std::string, std::string>>& gpus, std::size_t most);

/// For stderr: what missed the limit of --fail-above, and what could not be held to it.
std::vector<std::string> missed_limit_lines(const analysis::Answers& answers, std::optional<double> limit);

/// What `compare --json` prints, in pieces, since a fleet's can be very long.
void write_answers_json(const analysis::Answers& answers, const std::function<void(std::string_view)>& write);

}  // namespace slotbench::report
