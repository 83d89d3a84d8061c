#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/gpu/queue.hpp"
#include "slotbench/host/gpu_monitor.hpp"
#include "slotbench/results/machine.hpp"
#include "slotbench/results/pci.hpp"

namespace slotbench::gpu {

using results::Api;
class Driver;

struct MemoryType {
    std::uint32_t heap = 0;
    std::uint64_t heap_bytes = 0;
    std::vector<std::string> flags;
};

/// All that is known of a GPU without opening it: what a result says of it, and more.
struct DeviceInfo : results::Device {
    std::size_t index = 0;  ///< as `slotbench devices` lists it
    std::string gpu_uuid;   ///< as nvidia-smi prints it, less "GPU-"; empty if unknown
    std::vector<MemoryType> memory_types;
    bool has_shader_clock = false;
    bool simulated = false;
    std::string unusable_because;  ///< empty for a device that slotbench can use
    std::shared_ptr<Driver> owner;
    std::size_t index_in_driver = 0;

    [[nodiscard]] bool is_software() const { return type == results::DeviceType::software; }
};

enum class Memory {
    host,           ///< the host memory under test, as the user chose it
    host_for_dma,   ///< the same, but by default of a kind that lets a copy engine fill the link
    host_readback,  ///< host memory that the CPU can read quickly, whatever the user chose
    vram,
    mappable_vram,
};

struct DeviceOptions {
    std::size_t copy_queues = 0;  ///< at most; each one lengthens the opening, so none is made unasked
    bool write_combined = false;
    std::optional<std::uint32_t> host_memory_type;
    std::optional<int> numa_node;  ///< of `Memory::host_for_dma`; by default that of the caller's new pages
};

/// Stands for the benchmark's name during the short looks at the GPU that are taken between benchmarks.
inline constexpr std::string_view activity_look = "activity";

enum class Phase { setup, warm_up, sampling };

/// An open GPU. It must outlive its buffers. Any number may be open, even of one card; one thread drives them all.
class Device {
public:
    virtual ~Device() = default;
    Device(const Device&) = delete;

    [[nodiscard]] const DeviceInfo& info() const { return info_; }
    [[nodiscard]] virtual Clock& clock() const { return wall_clock(); }

    /// Null for a real GPU, whose load and clocks the platform tells.
    [[nodiscard]] virtual std::unique_ptr<host::GpuMonitor> simulated_monitor() const { return nullptr; }

    /// The largest buffer that is safe there. Throws Unsupported if the device has no such memory.
    [[nodiscard]] virtual std::uint64_t capacity_bytes(Memory memory) const = 0;
    /// Throws OutOfMemory.
    [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(Memory memory, std::uint64_t size_bytes) = 0;
    /// For words that the CPU and a running kernel pass to each other, which no cache of the GPU's may hold.
    [[nodiscard]] virtual std::unique_ptr<Buffer> allocate_coherent(Memory memory, std::uint64_t size_bytes) {
        return allocate(memory, size_bytes);
    }
    /// Another GPU's VRAM, for this one's copies and kernels to reach directly. That buffer must outlive the view.
    [[nodiscard]] virtual std::unique_ptr<Buffer> map_peer(const Buffer& /*on_other_gpu*/) {
        throw Unsupported("this driver API has no direct access between GPUs");
    }
    /// Why the `Memory::host_for_dma` allocated so far holds the copy engines back; empty if it does not.
    [[nodiscard]] virtual std::string dma_memory_obstacle() const { return {}; }

    /// Compiles a kernel ahead of its first dispatch, when the wait would let a GPU that was just woken fall asleep.
    virtual void load_kernel(const Kernel& /*kernel*/, std::uint32_t /*variant*/) {}

    virtual Queue& compute() = 0;
    /// In order of preference. One of them may be the compute queue.
    virtual std::vector<Queue*> copy_queues() = 0;

    std::vector<Queue*> all_queues();

    /// What the work at hand is for. A simulated GPU aims its faults by these, and by the names of steps.
    std::string_view benchmark;
    Phase phase = Phase::setup;

protected:
    explicit Device(DeviceInfo info) : info_(std::move(info)) {}

private:
    DeviceInfo info_;
};

/// One driver API. It lives as long as any DeviceInfo that came from it.
class Driver {
public:
    virtual ~Driver() = default;
    /// The caller sets `index`, `owner` and `index_in_driver`.
    [[nodiscard]] virtual std::vector<DeviceInfo> devices() const = 0;
    /// Throws Error(no_device) if it will not open, Error(bad_input) for a memory type that will not do.
    [[nodiscard]] virtual std::unique_ptr<Device> open(const DeviceInfo& info, const DeviceOptions& options) = 0;
    /// A card that its driver has let go to sleep can take several seconds.
    [[nodiscard]] virtual host::Seconds patience_to_open() const { return host::Seconds(30); }
};

/// Throws Error(no_device), with what is missing. It is alone in open_driver.cpp, so that a program that defines it,
/// as the simulator does, links no real driver.
std::shared_ptr<Driver> open_driver(Api api);

/// The devices of that API. By default Vulkan's, and after them the cards that only CUDA sees; if CUDA was needed and
/// would not start, `why_no_cuda` gets a sentence. Never empty: throws Error(no_device) instead. Keep the list.
std::vector<DeviceInfo> find_devices(std::optional<Api> api = std::nullopt, const results::PciTree& tree = {},
                                     std::string* why_no_cuda = nullptr);

/// As Driver::open, but it throws DeviceLost if the driver does not return in time.
std::unique_ptr<Device> open_device(const DeviceInfo& info, const DeviceOptions& options);

/// Whether a thread has been left waiting in a driver, whose exit handlers would then wait too.
bool a_driver_is_stuck();

}  // namespace slotbench::gpu
