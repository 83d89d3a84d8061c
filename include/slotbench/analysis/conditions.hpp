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

/// What may explain a difference too, but keeps no runs apart: the release of slotbench, the system, VRAM in other
/// hands.
Conditions circumstances_of(const results::Result& result);

/// All of both, after the link under load and the GPU's model.
Conditions facts_of(const results::Result& result);

/// One condition with two values.
struct Discrepancy {
    std::string name, first, second;
    auto operator<=>(const Discrepancy&) const = default;  // NOLINT(modernize-use-nullptr): the compiler's own 0
};

/// The conditions that the user chose: the options that change what a headline measures. The ones that only add to
/// a run or shorten it, such as --quick, --sizes and --soak, are no conditions.
Conditions measuring_options_of(const results::Result& result);

}  // namespace slotbench::analysis
