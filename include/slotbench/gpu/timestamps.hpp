#pragma once

#include <algorithm>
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

/// Notices timestamps that run slow. One submission cannot show that, since the host may have woken late; but among
/// several long ones, some should fill nearly all of the host's wait.
class ClockLag {
public:
    void note(double gpu_ns, double host_ns) {
        if (gpu_ns >= 1e6) {
            ++long_submissions_;
            best_share_ = std::max(best_share_, gpu_ns / host_ns);
        }
    }
    [[nodiscard]] bool suspected() const { return long_submissions_ >= 4 && best_share_ < 0.7; }

private:
    std::uint64_t long_submissions_ = 0;
    double best_share_ = 0;
};

}  // namespace slotbench::gpu
