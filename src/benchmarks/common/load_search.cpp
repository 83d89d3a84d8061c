#include "load_search.hpp"

#include <algorithm>
#include <cmath>

namespace slotbench::benchmarks {

constexpr std::uint32_t loader_granule = 8;  // threads that read one 128-byte line between them

std::vector<LoadLevel> climb_to_peak(const MeasureLoad& measure) {
    std::vector<LoadLevel> levels{{0, measure(0)}};
    for (std::uint32_t threads = 4 * loader_granule; threads <= 65536; threads *= 2) {
        const double before = levels.back().gb_per_s();
        try {
            levels.push_back({threads, measure(threads)});
        } catch (const RanDry&) {
            break;
        }
        if (levels.back().gb_per_s() <= 1.05 * before) {
            return levels;
        }
    }
    // Without a plateau, the last level stands for the peak only if doubling had stopped paying.
    if (levels.size() < 3 || levels.back().gb_per_s() > 1.5 * levels[levels.size() - 2].gb_per_s()) {
        throw RanDry();
    }
    return levels;
}

std::uint32_t threads_drawing(double wanted_gb_per_s, const std::vector<LoadLevel>& levels,
                              const MeasureLoad& measure) {
    const auto above = std::ranges::find_if(levels.begin() + 1, levels.end(),
                                            [&](const auto& level) { return level.gb_per_s() >= wanted_gb_per_s; });
    auto low = *(above - 1);
    auto high = *above;
    for (int attempt = 0;; ++attempt) {
        const double share = (wanted_gb_per_s - low.gb_per_s()) / (high.gb_per_s() - low.gb_per_s());
        const auto granules = std::lround(std::lerp(low.threads, high.threads, share) / loader_granule);
        const auto threads = loader_granule * static_cast<std::uint32_t>(std::max(1L, granules));
        if (attempt == 3) {
            return threads;
        }
        const LoadLevel tried{threads, measure(threads)};
        if (std::abs(tried.gb_per_s() - wanted_gb_per_s) < 0.01 * wanted_gb_per_s) {
            return threads;
        }
        (tried.gb_per_s() < wanted_gb_per_s ? low : high) = tried;
    }
}

}  // namespace slotbench::benchmarks
