#include "slotbench/host/numa.hpp"

#include <linux/mempolicy.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "slotbench/host/machine_primitives.hpp"

// These are plain system calls, so that the program needs no libnuma. Containers often refuse them.

namespace slotbench::host {
namespace {

using NodeMask = std::vector<std::uint64_t>;
constexpr std::size_t node_word_bits = 64;
constexpr std::size_t node_limit = 1024;

NodeMask empty_node_mask() {
    return NodeMask(node_limit / node_word_bits);
}

bool get_memory_policy(int* mode, NodeMask& nodes, unsigned long flags) {
    nodes = empty_node_mask();
    return ::syscall(SYS_get_mempolicy, mode, nodes.data(), node_limit + 1, nullptr, flags) == 0;
}

bool set_memory_policy(int mode, const NodeMask& nodes) {
    return ::syscall(SYS_set_mempolicy, mode, nodes.data(), node_limit + 1) == 0;
}

}  // namespace

std::vector<NumaNode> native_numa_nodes() {
    auto nodes = read_sysfs_numa_nodes("/sys");
    if (NodeMask allowed; get_memory_policy(nullptr, allowed, MPOL_F_MEMS_ALLOWED)) {
        for (auto& node : nodes) {
            const auto id = static_cast<std::size_t>(node.id);
            node.has_memory = node.has_memory && id < node_limit &&
                              ((allowed[id / node_word_bits] >> (id % node_word_bits)) & 1U) != 0;
        }
    }
    return nodes;
}

NumaBinding::NumaBinding(const NumaNode& node) : cpus_bound_(!node.cpus.empty() && restrict_to_cpus(node.cpus)) {
    const auto id = static_cast<std::size_t>(node.id);
    if (node.has_memory && id < node_limit && get_memory_policy(&policy_before_, mask_before_, 0)) {
        auto mask = empty_node_mask();
        mask[id / node_word_bits] = std::uint64_t{1} << (id % node_word_bits);
        // A strict binding would have the kernel kill a process when the node is full.
        memory_bound_ = set_memory_policy(MPOL_PREFERRED, mask);
    }
}

NumaBinding::~NumaBinding() {
    if (memory_bound_) {
        set_memory_policy(policy_before_, mask_before_);
    }
    if (cpus_bound_) {
        restrict_to_cpus(cpus_before_);
    }
}

std::vector<std::optional<int>> nodes_of_addresses(const std::vector<const void*>& addresses) {
    std::vector<int> status(addresses.size(), -1);
    // With no target nodes it moves nothing, and only reports.
    ::syscall(SYS_move_pages, 0, addresses.size(), addresses.data(), nullptr, status.data(), 0);
    std::vector<std::optional<int>> nodes;
    nodes.reserve(status.size());
    for (const int node : status) {
        nodes.push_back(node < 0 ? std::nullopt : std::optional(node));
    }
    return nodes;
}

}  // namespace slotbench::host
