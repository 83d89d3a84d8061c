#include "slotbench/host/numa.hpp"

#include <algorithm>

#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {

std::vector<NumaNode> numa_nodes(const std::optional<Path>& sysfs) {
    auto nodes = sysfs ? read_sysfs_numa_nodes(*sysfs) : native_numa_nodes();
    if (nodes.empty()) {
        nodes.push_back({.cpus = allowed_cpus()});
    }
    return nodes;
}

std::optional<int> node_of_pages(const void* start, std::size_t size_bytes) {
    if (start == nullptr || size_bytes == 0) {
        return std::nullopt;
    }
    // A prime, so that the samples do not keep step with pages interleaved over the nodes.
    constexpr std::size_t sample_count = 61;
    std::vector<const void*> addresses;
    addresses.reserve(sample_count);
    for (std::size_t sample = 0; sample < sample_count; ++sample) {
        addresses.push_back(static_cast<const char*>(start) + size_bytes / sample_count * sample);
    }
    const auto nodes = nodes_of_addresses(addresses);
    for (const auto& node : nodes) {
        if (10 * static_cast<std::size_t>(std::ranges::count(nodes, node)) >= 9 * sample_count) {
            return node;
        }
    }
    return std::nullopt;
}

}  // namespace slotbench::host
