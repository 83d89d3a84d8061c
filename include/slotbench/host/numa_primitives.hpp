#pragma once

#include <optional>
#include <vector>

namespace slotbench::host {

/// What numa.cpp needs from each operating system: the node of the page at each address.
std::vector<std::optional<int>> nodes_of_addresses(const std::vector<const void*>& addresses);

}  // namespace slotbench::host
