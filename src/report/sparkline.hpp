#pragma once

#include <optional>
#include <string>
#include <vector>

namespace slotbench::report {

/// A bar for each value, on a log scale, and a dot where there is none. The scale spans at least a factor of two, so
/// that noise on a flat curve stays flat. More than `width` values are thinned by keeping each stretch's lowest.
std::string sparkline(const std::vector<std::optional<double>>& values, std::size_t width = 24);

}  // namespace slotbench::report
