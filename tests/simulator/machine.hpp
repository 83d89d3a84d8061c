#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/pci.hpp"

// A made-up machine, as its file describes it. docs/simulator.md explains each key.

namespace slotbench::simulator {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// More files for the stand-in for /sys: the text of each, by its relative path.
using ExtraFiles = std::map<std::string, std::string>;

struct GpuModel {
    std::string name = "Simulated GPU";
    std::string state = "ok";
    std::string peer = "none";
    std::string neighbour = "none";
    std::string neighbour_name = "python3";
    std::string api = "any";
    double host_load_ns = 700;
    double vram_load_ns = 350;
    double cache_hit_ns = 150;
    double tlb_miss_ns = 600;
    double scatter_ns = 0;
    double copy_gb_per_s = unlimited;
    double upload_image_speedup = 1;
    double download_image_speedup = 1;
    double peer_gb_per_s = unlimited;
    double fabric_gb_per_s = 0;
    double cache_bytes = 4 << 20;
    double tlb_entries = 2048;
    double vram_bytes = 24.0 * (1 << 30);
    double vram_held_bytes = 0;
    double largest_allocation_bytes = unlimited;
    double copy_engines = 2;
    double clock_rate = 1;
    double watchdog_ms = unlimited;
    double wake_ms = 0;
    double sleep_ms = 50;
    double idle_slowdown = 2;
    bool has_timestamps = true;
    bool has_shader_clock = true;
    bool has_mappable_vram = false;
    bool has_monitor = true;
    bool tells_address = true;
    double window_bytes = unlimited;
};

struct DeviceModel : results::PciDevice {
    std::optional<std::size_t> parent_index;
    double numa_node = -1;
    double corrected_errors = 0;
    double uncorrected_errors = 0;
    double errors_per_s = 0;
    double traffic_gb_per_s = 0;
    std::optional<GpuModel> gpu;
    ExtraFiles sysfs;
};

/// An empty filter matches anything.
struct Fault {
    std::string kind;
    std::string gpu;
    std::string benchmark;
    std::string phase;
    std::string step;
    std::string command;
    double buffer_bytes = 0;
    double after_s = 0;
    double times = unlimited;
    double one_in = 1;
    double signal = 0;
    std::uint64_t fitted = 0;
    bool has_struck = false;
};

struct Machine {
    std::string board = "Simulated machine";
    double host_gb_per_s = unlimited;
    double cpu_copy_gb_per_s = unlimited;
    double contention_loss = 0;
    std::vector<DeviceModel> devices;
    std::vector<Fault> faults;
    ExtraFiles sysfs;

    /// The device and the bridges above it, as indices, from the device up.
    [[nodiscard]] std::vector<std::size_t> way_up(std::size_t device) const;
};

/// Throws std::runtime_error, which names the place and the cause.
Machine parse_machine(const std::string& text);

}  // namespace slotbench::simulator
