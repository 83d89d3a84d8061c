#include "slotbench/host/affinity.hpp"

#include <sched.h>

#include <array>

namespace slotbench::host {
namespace {

// One cpu_set_t holds 1,024 CPUs, and the kernel refuses a mask smaller than its own.
using CpuMask = std::array<cpu_set_t, 8>;
constexpr std::size_t cpu_mask_bits = 8 * sizeof(CpuMask);

}  // namespace

std::vector<int> allowed_cpus() {
    CpuMask mask{};
    std::vector<int> cpus;
    if (::sched_getaffinity(0, sizeof mask, mask.data()) == 0) {
        for (std::size_t cpu = 0; cpu < cpu_mask_bits; ++cpu) {
            if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) {
                cpus.push_back(static_cast<int>(cpu));
            }
        }
    }
    return cpus;
}

bool restrict_to_cpus(const std::vector<int>& cpus) {
    CpuMask mask{};
    for (const int cpu : cpus) {
        CPU_SET_S(static_cast<std::size_t>(cpu), sizeof mask, mask.data());
    }
    return ::sched_setaffinity(0, sizeof mask, mask.data()) == 0;
}

std::optional<int> current_cpu() {
    const int cpu = ::sched_getcpu();
    return cpu < 0 ? std::nullopt : std::optional(cpu);
}

}  // namespace slotbench::host
