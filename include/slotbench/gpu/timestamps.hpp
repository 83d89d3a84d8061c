#pragma once

#include <cstdint>

namespace slotbench::gpu {

/// The time between two timestamps of a counter that has `valid_bits` bits and may have wrapped once.
inline double elapsed_ns(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits, double period_ns) {
    const auto mask = valid_bits >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << valid_bits) - 1;
    return static_cast<double>((end - start) & mask) * period_ns;
}

/// Whether the GPU's account of a submission can be true, given how long the host waited for it.
inline bool timestamps_are_credible(double gpu_ns, double host_ns) {
    return gpu_ns > 0 && gpu_ns <= 1.1 * host_ns + 20'000;
}

}  // namespace slotbench::gpu
