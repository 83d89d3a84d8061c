#include "slotbench/host/numa.hpp"

#include "slotbench/host/machine_primitives.hpp"
#include "slotbench/host/windows_calls.hpp"

// clang-format off
#include <psapi.h>
// clang-format on

namespace slotbench::host {

std::vector<NumaNode> native_numa_nodes() {
    const auto own = affinity_of(allowed_cpus());
    ULONG highest = 0;
    ::GetNumaHighestNodeNumber(&highest);
    std::vector<NumaNode> nodes;
    for (ULONG node = 0; node <= highest; ++node) {
        const auto id = static_cast<USHORT>(node);
        if (GROUP_AFFINITY affinity{}; ::GetNumaNodeProcessorMaskEx(id, &affinity) != 0) {
            affinity.Mask &= affinity.Group == own.Group ? own.Mask : affinity.Mask;
            // Windows takes pages from the node that a thread runs on, so memory is reached only through CPUs.
            nodes.push_back({id, cpus_of(affinity), affinity.Mask != 0});
        }
    }
    return nodes;
}

NumaBinding::NumaBinding(const NumaNode& node) : cpus_bound_(restrict_to_cpus(node.cpus)) {
    // New threads take the process's mask, which can be set only within the group that it started in.
    const auto affinity = affinity_of(node.cpus);
    DWORD_PTR process_mask = 0;
    DWORD_PTR system_mask = 0;
    if (cpus_bound_ && affinity.Group == affinity_of(cpus_before_).Group &&
        ::GetProcessAffinityMask(::GetCurrentProcess(), &process_mask, &system_mask) != 0 &&
        ::SetProcessAffinityMask(::GetCurrentProcess(), affinity.Mask) != 0) {
        mask_before_ = {process_mask};
    }
    memory_bound_ = !mask_before_.empty();  // otherwise other threads, and their pages, need not follow
}

NumaBinding::~NumaBinding() {
    if (!mask_before_.empty()) {
        ::SetProcessAffinityMask(::GetCurrentProcess(), mask_before_.front());
    }
    if (cpus_bound_) {
        restrict_to_cpus(cpus_before_);
    }
}

std::vector<std::optional<int>> nodes_of_addresses(const std::vector<const void*>& addresses) {
    std::vector<std::optional<int>> nodes;
    for (const void* address : addresses) {
        PSAPI_WORKING_SET_EX_INFORMATION page{.VirtualAddress = const_cast<void*>(address)};
        const bool known =
            ::QueryWorkingSetEx(::GetCurrentProcess(), &page, sizeof page) != 0 && page.VirtualAttributes.Valid != 0;
        nodes.push_back(known ? std::optional(static_cast<int>(page.VirtualAttributes.Node)) : std::nullopt);
    }
    return nodes;
}

}  // namespace slotbench::host
