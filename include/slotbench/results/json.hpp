#pragma once

#include <string>
#include <string_view>

#include "slotbench/results/result.hpp"

namespace slotbench::results {

/// The text of a result file.
std::string to_json(const Result& result);

/// Reads the bytes of a result file. Throws Error(bad_input) with the cause.
Result from_json(std::string_view bytes);

}  // namespace slotbench::results
