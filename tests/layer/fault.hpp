#pragma once

#include <string>

namespace posing {

/// Counts one occurrence of an event (a call, a piece of GPU work, a timestamp), and says whether the test's fault is
/// of this kind and falls on it.
bool fault_strikes(const std::string& kind, const std::string& event);

}  // namespace posing
