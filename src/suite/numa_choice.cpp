#include "slotbench/suite/numa_choice.hpp"

#include <fmt/format.h>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::suite {

std::vector<std::optional<host::NumaNode>> choose_numa_nodes(const std::optional<std::string>& choice,
                                                             std::optional<int> gpu_node,
                                                             const std::vector<host::NumaNode>& nodes) {
    const bool all = choice && to_lower(*choice) == "all";
    const auto wanted = choice ? parse_integer<int>(*choice) : gpu_node;
    std::vector<std::optional<host::NumaNode>> chosen;
    std::vector<int> usable;
    for (const auto& node : nodes) {
        // It is the memory's place that is being chosen, so a node without CPUs will do.
        if (node.has_memory) {
            usable.push_back(node.id);
        }
        const bool near_gpu = !choice && !node.cpus.empty();
        if ((all || wanted == node.id) && (node.has_memory || near_gpu)) {
            chosen.emplace_back(node);
        }
    }
    if (chosen.empty() && choice) {
        throw Error(ExitCode::bad_input,
                    fmt::format("--numa {} names no node whose memory this process may use. Choose from: {}, all.",
                                *choice, fmt::join(usable, ", ")));
    }
    if (chosen.empty()) {
        chosen.emplace_back();
    }
    return chosen;
}

}  // namespace slotbench::suite
