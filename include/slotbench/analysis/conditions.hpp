#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "slotbench/results/result.hpp"

namespace slotbench::analysis {

/// Something other than the slot that can move a figure.
struct Condition {
    results::WarningCode code;  ///< of the warning where it differs
    std::string name;
    std::string value;

    bool operator==(const Condition& other) const { return value == other.value; }
};

/// The same conditions in the same order for every result. What was not recorded has the value "unknown".
std::vector<Condition> conditions_of(const results::Result& result);

std::string conditions_key(const results::Result& result);

/// Equal where the options that change what is measured agree, whatever those that only change how well.
std::string measuring_options_key(const results::Result& result);

/// Equal for two entries of one benchmark only if their headlines are of one thing.
std::string method_key(const results::Benchmark& entry);

}  // namespace slotbench::analysis
