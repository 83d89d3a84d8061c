#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/host/files.hpp"

namespace slotbench::host {

struct GpuProcess {
    std::uint32_t pid = 0;  ///< 0 where a container hides it
    std::string name;       ///< printable; empty if unknown. It is for the screen, and never saved

    bool operator==(const GpuProcess&) const = default;
};

struct GpuClocks {
    std::optional<std::uint32_t> core_mhz;
    std::optional<std::uint32_t> core_max_mhz;
    std::optional<std::uint32_t> memory_mhz;
    std::optional<std::uint32_t> memory_max_mhz;
};

/// As nvidia-smi has them.
struct GpuIdentity {
    std::optional<std::string> uuid;  ///< "GPU-..."
    std::optional<bool> mig_enabled;
};

/// What the card has counted on its own link, since boot or since its driver was loaded.
struct LinkCounters {
    std::optional<std::uint64_t> replays;
    std::optional<std::uint64_t> corrected;
    std::optional<std::uint64_t> uncorrected;
};

/// What the platform tells of one GPU. Whatever cannot be read is unknown, never 0; this class itself knows nothing.
/// No call throws, and all are safe on any thread.
class GpuMonitor {
public:
    virtual ~GpuMonitor() = default;

    /// Of the recent past, this process's own work included. It may block for 50 ms.
    [[nodiscard]] virtual std::optional<double> utilization_percent() const { return std::nullopt; }
    /// Compute and graphics processes that hold the GPU, busy or not. A desktop always has some.
    [[nodiscard]] virtual std::optional<std::vector<GpuProcess>> other_processes() const { return std::nullopt; }
    [[nodiscard]] virtual GpuClocks clocks() const { return {}; }
    /// The traffic in the busier direction. It may block for 45 ms.
    [[nodiscard]] virtual std::optional<double> link_gb_per_s() const { return std::nullopt; }
    [[nodiscard]] virtual LinkCounters link_counters() const { return {}; }
    [[nodiscard]] virtual GpuIdentity identity() const { return {}; }
};

/// Never null. It asks NVIDIA's management library (NVML), or else the kernel's DRM drivers. With a stand-in for /sys
/// it reads only that, and takes the stand-in's folder `proc` for /proc.
std::unique_ptr<GpuMonitor> open_gpu_monitor(const std::string& pci_address, const std::optional<Path>& sysfs);

/// Whether NVML is installed, though it may not start.
bool has_nvml();

/// Starts NVML, which takes 20 ms once. Calling this early on another thread hides that time.
void prepare_gpu_monitors();

}  // namespace slotbench::host
