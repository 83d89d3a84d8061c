#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "slotbench/analysis/findings.hpp"
#include "slotbench/report/terminal.hpp"

namespace slotbench::report {

/// Plain text, which each format must escape.
struct Finding {
    std::string_view code;  ///< a stable name for scripts
    std::string statement;
    std::string evidence;
};

using Findings = std::vector<Finding>;

// The words of a finding that rests on a comparison, on one slot, on host-to-host paths, or on published boards.
Finding comparison_finding(const analysis::Finding& finding);
Finding slot_finding(const analysis::Finding& finding);
Finding net_finding(const analysis::Finding& finding);
Finding rank_finding(const analysis::Finding& finding);

/// With `name_slots`, a finding of one slot begins with its label.
Findings worded(const analysis::Findings& findings, bool name_slots);

Findings group_findings(const analysis::Group& group, bool with_published = true);

/// Wrapped for a terminal, a paragraph each.
std::string findings_text(const Terminal& terminal, const Findings& findings);

}  // namespace slotbench::report
