#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace slotbench::results {

/// A file's `time`, such as "2026-03-01T12:00:00Z". Other programs may add a fraction, and write a space for the T or
/// an offset for the Z.
std::optional<std::chrono::sys_seconds> parse_time(std::string_view text);

}  // namespace slotbench::results
