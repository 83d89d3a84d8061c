#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/fields.hpp"

// The state of the GPU beside the measuring: what else used it, and whether it was awake.

namespace slotbench::results {

/// What a short chase of misses to host memory showed. It needs no vendor's library.
struct Activity {
    double typical_load_ns = 0;
    std::optional<double> fastest_load_ns;
    std::optional<double> lost_time_share;

    bool operator==(const Activity&) const = default;
    static void fields(auto& self, auto&& field) {
        field("typical_load_ns", self.typical_load_ns, "The median miss to host memory", Presence::required);
        field("fastest_load_ns", self.fastest_load_ns, "Only one load in 500 was faster; null without a shader clock");
        field("lost_time_share", self.lost_time_share, "The share of the GPU's time that went to other work");
    }
};

inline constexpr double busy_utilization_percent = 80;  // a desktop at idle clocks can show 40

/// What the driver says of other programs.
struct OtherUse {
    std::optional<double> utilization_percent;
    std::optional<double> link_gb_per_s;
    std::optional<std::uint32_t> processes;
    bool another_slotbench = false;
    std::string unwatched_because;
    std::optional<bool> look_gave_wrong_data;
    std::vector<std::string> process_names;  ///< for the screen; they are not saved

    bool operator==(const OtherUse&) const = default;
    static void fields(auto& self, auto&& field) {
        field("utilization_percent", self.utilization_percent, "Of the GPU, before slotbench gave it any work");
        field("link_gb_per_s", self.link_gb_per_s, "The traffic on its link then; read only if the GPU was busy");
        field("processes", self.processes, "The most other processes that had the GPU open at once");
        field("another_slotbench", self.another_slotbench, "Whether one of them was slotbench");
        field("unwatched_because", self.unwatched_because, "Why some benchmarks have no activity", Presence::if_set);
        field("look_gave_wrong_data", self.look_gave_wrong_data,
              "A look between benchmarks failed its check of the data", Presence::if_set);
    }
};

struct GpuClocks {
    std::optional<double> core_mhz;
    std::optional<double> core_max_mhz;
    std::optional<double> memory_mhz;
    std::optional<double> memory_max_mhz;

    /// Idle states run at a fifth of the top clocks or less, and a card at its power limit at about a half.
    [[nodiscard]] bool core_is_idle() const { return core_mhz && core_max_mhz && *core_mhz < 0.3 * *core_max_mhz; }
    [[nodiscard]] bool memory_is_idle() const {
        return memory_mhz && memory_max_mhz && *memory_mhz < 0.5 * *memory_max_mhz;
    }
    /// False unless both are known. A core's stated maximum is well above what it holds under load.
    [[nodiscard]] bool are_up() const {
        return core_max_mhz && memory_max_mhz && core_mhz >= 0.6 * *core_max_mhz && memory_mhz >= 0.9 * *memory_max_mhz;
    }

    bool operator==(const GpuClocks&) const = default;
    static void fields(auto& self, auto&& field) {
        field("core_mhz", self.core_mhz, "The shader cores' clock");
        field("core_max_mhz", self.core_max_mhz, "Its maximum");
        field("memory_mhz", self.memory_mhz, "The VRAM's clock");
        field("memory_max_mhz", self.memory_max_mhz, "Its maximum");
    }
};

}  // namespace slotbench::results
