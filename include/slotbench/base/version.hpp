#pragma once

#include <optional>
#include <string>

namespace slotbench {

std::string version();

/// The commit that was built, with "-dirty" after local changes. Nothing where the source came without it.
std::optional<std::string> commit();

}  // namespace slotbench
