#include <algorithm>

#include "../common/work.hpp"
#include "slotbench/benchmarks/several_gpus.hpp"

namespace slotbench::benchmarks {

OpenGpu::OpenGpu(const gpu::DeviceInfo& info, std::optional<host::NumaNode> near_node, double upload_gb_per_s)
    : node(std::move(near_node)), awake_gb_per_s(upload_gb_per_s) {
    constexpr double staging_ns = 2e6;
    const auto binding = host::bind_to(node);
    device = gpu::open_device(info, {.copy_queues = 1, .numa_node = node ? std::optional(node->id) : std::nullopt});
    const auto most_bytes = std::min(32 * MiB, device->capacity_bytes(Memory::vram) / 16);
    const auto size_bytes = std::max(
        64 * KiB, round_down(std::min(static_cast<std::uint64_t>(upload_gb_per_s * staging_ns), most_bytes), 64 * KiB));
    for (auto& buffer : staging) {
        buffer = allocate(*device, Memory::host_readback, size_bytes);
    }
    scratch_ = allocate(*device, Memory::vram, size_bytes);
}

double OpenGpu::upload_rate() {
    const auto bytes = scratch_->size_bytes();
    const gpu::Copy copy{staging[0].get(), scratch_.get(), bytes};
    return static_cast<double>(bytes) / device->copy_queues().at(0)->time({{"wake", {copy}}}).of("wake");
}

bool OpenGpu::answers() {
    try {
        device->compute().run({{"answer", {gpu::Fill{scratch_.get()}}}});
        return true;
    } catch (const gpu::DeviceLost&) {
        return false;
    } catch (const Stopped&) {
        throw;
    } catch (const Error&) {
        return true;
    }
}

void wake(const std::vector<OpenGpu*>& gpus, std::string_view benchmark) {
    // A link one generation down has half the rate, while this host memory may be a fifth slower than that for DMA.
    constexpr double awake_share = 0.7;
    constexpr host::Seconds longest_wait{2};
    for (auto* gpu : gpus) {
        gpu->device->benchmark = benchmark;
        gpu->device->phase = gpu::Phase::warm_up;
    }
    const gpu::Stopwatch stopwatch(gpus.front()->device->clock());
    for (bool awake = false; !awake;) {
        awake = true;
        const bool gives_up = stopwatch.elapsed() > longest_wait;
        for (auto* gpu : gpus) {
            const double gb_per_s = gpu->upload_rate();
            if (gives_up) {  // a card that stays slow is waited for only once
                gpu->awake_gb_per_s = std::min(gpu->awake_gb_per_s, gb_per_s);
            }
            awake = awake && gb_per_s >= awake_share * gpu->awake_gb_per_s;
        }
    }
    for (auto* gpu : gpus) {
        gpu->device->phase = gpu::Phase::sampling;
    }
}

}  // namespace slotbench::benchmarks
