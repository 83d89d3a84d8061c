#pragma once

#include "slotbench/report/terminal.hpp"

namespace slotbench::report {

/// The headings, then a row for each GPU that ends with its verdict.
std::vector<Row> gpu_rows(const results::MachineCheck& check);

/// A judged check on one screen: a row for each GPU, then what is wrong, then as much context as there is room for.
/// With `details` nothing is left out.
std::string check_text(const results::MachineCheck& check, const Terminal& terminal, bool details);

/// The verdict and the summary. It is one line however narrow the window, since scripts take it for a drain reason.
std::string verdict_line(const results::MachineCheck& check, const Terminal& terminal);

}  // namespace slotbench::report
