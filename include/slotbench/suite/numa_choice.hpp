#pragma once

#include <optional>
#include <string>
#include <vector>

#include "slotbench/host/numa.hpp"

namespace slotbench::suite {

/// The node to bind each run to, from --numa (a number or "all") or else the GPU's own. There is always at least one
/// entry; an empty one is a run left unbound, because the GPU's node is unknown or out of reach.
/// Throws Error(bad_input) for a node that does not exist or cannot be used.
std::vector<std::optional<host::NumaNode>> choose_numa_nodes(const std::optional<std::string>& choice,
                                                             std::optional<int> gpu_node,
                                                             const std::vector<host::NumaNode>& nodes);

}  // namespace slotbench::suite
