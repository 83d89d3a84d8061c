#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "slotbench/host/affinity.hpp"
#include "slotbench/host/files.hpp"

namespace slotbench::host {

struct NumaNode {
    int id = 0;
    std::vector<int> cpus;   ///< those that the thread may use: none in a cpuset that leaves the node out
    bool has_memory = true;  ///< and the thread may use it
};

/// The nodes in rising order; node 0 alone on a machine without NUMA. Call it while the thread is not bound.
std::vector<NumaNode> numa_nodes(const std::optional<Path>& sysfs = std::nullopt);

/// For as long as it lives, the calling thread and those that it starts run on the node's CPUs and take new pages from
/// its memory while there is any. What the system refuses is left as it was.
class NumaBinding {
public:
    explicit NumaBinding(const NumaNode& node);
    ~NumaBinding();
    NumaBinding(const NumaBinding&) = delete;
    NumaBinding& operator=(const NumaBinding&) = delete;

    [[nodiscard]] bool cpus_bound() const { return cpus_bound_; }
    /// Where only the CPUs are bound, pages still come from their node by default.
    [[nodiscard]] bool memory_bound() const { return memory_bound_; }

private:
    std::vector<int> cpus_before_ = allowed_cpus();
    std::vector<std::uint64_t> mask_before_;  ///< the memory policy's nodes on Linux, the process's CPUs on Windows
    int policy_before_ = 0;
    bool cpus_bound_ = false;
    bool memory_bound_ = false;
};

/// Binds to the node, if there is one.
[[nodiscard]] inline std::optional<NumaBinding> bind_to(const std::optional<NumaNode>& node) {
    if (!node) {
        return std::nullopt;
    }
    return std::optional<NumaBinding>(std::in_place, *node);
}

/// The node that holds nine in ten of a sample of these pages. Nothing if they are spread wider or untouched, or if the
/// system will not say, as with many drivers' mappings.
std::optional<int> node_of_pages(const void* start, std::size_t size_bytes);

}  // namespace slotbench::host
