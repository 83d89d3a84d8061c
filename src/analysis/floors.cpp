#include "slotbench/analysis/floors.hpp"

#include <array>

namespace slotbench::analysis {
namespace {

struct Floor {
    std::string_view name_prefix;
    double percent;
};

// docs/comparing.md lists these with their origin: change both together.
constexpr std::array floors{
    Floor{"gpu-host-latency", 0.5}, Floor{"gpu-vram-latency", 0.5}, Floor{"cpu-vram-latency", 1.5},
    Floor{"cpu-host-latency", 4},   Floor{"loaded-latency", 3},     Floor{"doorbell", 4},
    Floor{"gpu-host-bandwidth", 3}, Floor{"gpu-vram-bandwidth", 3}, Floor{"net-", 8},
    Floor{"tail-latency", 15},
};
constexpr double other_floor_percent = 5;

}  // namespace

double run_to_run_floor(std::string_view benchmark) {
    for (const auto& floor : floors) {
        if (benchmark.starts_with(floor.name_prefix)) {
            return floor.percent / 100;
        }
    }
    return other_floor_percent / 100;
}

}  // namespace slotbench::analysis
