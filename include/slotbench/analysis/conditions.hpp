#pragma once

#include <string>
#include <vector>

#include "slotbench/results/result.hpp"

namespace slotbench::analysis {

/// Something other than the slot that can move a figure.
struct Condition {
    results::WarningCode code;  ///< of the warning where it differs
    std::string name;
    std::string value;

    bool operator==(const Condition& other) const { return value == other.value; }
    auto operator<=>(const Condition& other) const { return value <=> other.value; }
};

using Conditions = std::vector<Condition>;

/// The same conditions in the same order for every result. What was not recorded has the value "unknown".
Conditions conditions_of(const results::Result& result);

/// Those among them that the user chose: the options that change what a headline measures. The ones that only add to
/// a run or shorten it, such as --quick, --sizes and --soak, are no conditions.
Conditions measuring_options_of(const results::Result& result);

}  // namespace slotbench::analysis
