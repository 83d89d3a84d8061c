#include <algorithm>

#include "buffer.hpp"
#include "driver.hpp"
#include "queue.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::gpu::cuda {
namespace {

class CudaDevice : public Device {
public:
    CudaDevice(const DeviceInfo& info, int device, const DeviceOptions& options)
        : Device(info), options_(options), context_(Context::of(device)) {
        std::size_t free_bytes = 0;
        std::size_t total_bytes = 0;
        cu().free_and_total_memory(&free_bytes, &total_bytes);
        vram_capacity_bytes_ = std::min(total_bytes / 2, free_bytes / 4 * 3);

        queues_.emplace_back(*context_, results::QueueUse{0, false});
        // The driver picks a copy's engine by its direction, whatever the stream. So two streams reach all there is.
        const results::QueueUse copies{1, attribute_of(device, Attribute::async_engine_count) > 0};
        while (copy_queues_.size() < std::min<std::size_t>(options.copy_queues, 2)) {
            copy_queues_.push_back(&queues_.emplace_back(*context_, copies));
        }
    }

    [[nodiscard]] std::uint64_t capacity_bytes(Memory memory) const override {
        constexpr auto most_bytes = 4 * GiB - 1;  // as through Vulkan: the kernels count in 32 bits
        return std::min(most_bytes, kind_of(memory) == MemoryKind::vram
                                        ? vram_capacity_bytes_
                                        : host::available_memory_bytes().value_or(2 * most_bytes) / 2);
    }

    [[nodiscard]] std::unique_ptr<Buffer> allocate(Memory memory, std::uint64_t size_bytes) override {
        std::optional<host::NumaBinding> binding;
        if (memory == Memory::host_for_dma && options_.numa_node) {
            binding.emplace(host::NumaNode{*options_.numa_node});
        }
        return std::make_unique<CudaBuffer>(*context_, kind_of(memory), size_bytes);
    }

    [[nodiscard]] std::unique_ptr<Buffer> map_peer(const Buffer& on_other_gpu) override {
        const auto* buffer = dynamic_cast<const CudaBuffer*>(&on_other_gpu);
        if (buffer == nullptr) {
            throw Unsupported("the other GPU is not open through CUDA");
        }
        return std::make_unique<CudaBuffer>(*context_, *buffer);
    }

    Queue& compute() override { return queues_.front(); }
    std::vector<Queue*> copy_queues() override { return copy_queues_; }

private:
    [[nodiscard]] MemoryKind kind_of(Memory memory) const {
        switch (memory) {
            case Memory::vram:
                return MemoryKind::vram;
            case Memory::mappable_vram:
                throw Unsupported("CUDA cannot map VRAM for the CPU; Vulkan can");
            case Memory::host_readback:
                return MemoryKind::pinned;
            default:
                return options_.host_memory_type ? MemoryKind{*options_.host_memory_type}
                       : options_.write_combined ? MemoryKind::pinned_write_combined
                                                 : MemoryKind::pinned;
        }
    }

    DeviceOptions options_;
    std::shared_ptr<Context> context_;
    std::uint64_t vram_capacity_bytes_ = 0;
    std::deque<CudaQueue> queues_;
    std::vector<Queue*> copy_queues_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info, int device, const DeviceOptions& options) {
    return std::make_unique<CudaDevice>(info, device, options);
}

}  // namespace slotbench::gpu::cuda
