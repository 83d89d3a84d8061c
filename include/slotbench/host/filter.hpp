#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace slotbench::host {

/// Runs a program from the PATH, with no shell and no arguments, and returns what it writes. It must read all its
/// input before it writes much. Nothing if it cannot be started; throws Error(failed) if it then fails.
std::optional<std::string> filter_through(const std::string& program, std::string_view input);

}  // namespace slotbench::host
