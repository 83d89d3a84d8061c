#pragma once

#include <optional>
#include <string>

#include "slotbench/host/files.hpp"
#include "slotbench/results/result.hpp"

namespace slotbench::cli {

/// How a run ends, for a terminal: the comparison with saved results for other slots of the same machine and GPU
/// model, or else what to do next. It looks beside the saved file, or lacking one in the platform's folder under
/// `results_folder`, and passes over whatever it cannot read.
std::string closing_advice(const results::Result& just_measured, const std::optional<host::Path>& saved_at,
                           const host::Path& results_folder);

}  // namespace slotbench::cli
