#include "slotbench/host/affinity.hpp"

#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {

std::vector<int> cpus_of(const GROUP_AFFINITY& affinity) {
    std::vector<int> cpus;
    for (int number = 0; number < cpus_per_group; ++number) {
        if (((affinity.Mask >> number) & 1U) != 0) {
            cpus.push_back(affinity.Group * cpus_per_group + number);
        }
    }
    return cpus;
}

GROUP_AFFINITY affinity_of(const std::vector<int>& cpus) {
    GROUP_AFFINITY affinity{};
    for (const int cpu : cpus) {
        if (cpu >= 0 && cpu / cpus_per_group == cpus.front() / cpus_per_group) {
            affinity.Group = static_cast<WORD>(cpu / cpus_per_group);
            affinity.Mask |= KAFFINITY{1} << (cpu % cpus_per_group);
        }
    }
    return affinity;
}

std::vector<int> allowed_cpus() {
    GROUP_AFFINITY affinity{};
    return ::GetThreadGroupAffinity(::GetCurrentThread(), &affinity) != 0 ? cpus_of(affinity) : std::vector<int>{};
}

// Threads do not inherit this on Windows: a new one may run wherever the process may.
bool restrict_to_cpus(const std::vector<int>& cpus) {
    const auto affinity = affinity_of(cpus);
    return affinity.Mask != 0 && ::SetThreadGroupAffinity(::GetCurrentThread(), &affinity, nullptr) != 0;
}

std::optional<int> current_cpu() {
    PROCESSOR_NUMBER processor{};
    ::GetCurrentProcessorNumberEx(&processor);
    return processor.Group * cpus_per_group + processor.Number;
}

}  // namespace slotbench::host
