#pragma once

#include <string>
#include <vector>

#include "slotbench/analysis/records.hpp"
#include "slotbench/analysis/study.hpp"

// The author's choice of names, order and sides. Each throws Error(bad_input), listing the names that there are, for a
// name that fits nothing or several things.

namespace slotbench::analysis {

/// Each "OLD=NEW" replaces the whole name of a board, machine, slot or GPU. All are applied at once, so two can swap.
void rename(Records& records, const std::vector<std::string>& changes);

/// The named groups come first, in that order. A name may be part of a title, and one text may list several with
/// commas.
void put_in_order(Study& study, const std::vector<std::string>& names);

/// One pool against another, of any boards. Each is named by words of its board's title and its slot's label.
Study study_between(const Study& study, const std::string& baseline, const std::string& other);

}  // namespace slotbench::analysis
