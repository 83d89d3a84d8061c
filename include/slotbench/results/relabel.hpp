#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "slotbench/results/json.hpp"

namespace slotbench::results {

struct NewNames {
    std::optional<std::string> slot;
    std::optional<std::string> platform;
};

/// The text of a saved file with these names. It edits the JSON and not the model, so that keys of a later release or
/// of the user's own stay. Throws Error(bad_input) for a file that cannot be read, or that has no one slot to name.
std::string relabelled(std::string_view bytes, const NewNames& names);

}  // namespace slotbench::results
