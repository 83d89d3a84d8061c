#include <fmt/format.h>

#include <deque>
#include <future>

#include "../cuda/driver_api.hpp"
#include "queue.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::gpu::vulkan {
namespace {

std::optional<int> node_of_new_pages() {
    const host::Pages page(4 * KiB);
    *page.words() = 1;
    return host::node_of_pages(page.words(), 4 * KiB);
}

bool wants_cuda_pages(const PhysicalDevice& physical, const DeviceOptions& options) {
    return physical.has_nvidia_driver && physical.crosses_pcie && !options.host_memory_type && !options.write_combined;
}

class VulkanDevice : public Device {
public:
    VulkanDevice(const DeviceInfo& info, const PhysicalDevice& physical, const DeviceOptions& options)
        : Device(info),
          options_(options),
          device_(physical, options.copy_queues),
          allowed_types_(buffer_memory_types(device_)),
          kernels_(device_) {
        if (const auto type = options.host_memory_type) {
            if (const auto cause = why_not_host_memory(physical.memory, *type, allowed_types_)) {
                throw Error(
                    ExitCode::bad_input,
                    fmt::format("memory type {} will not do: {}. `slotbench devices` lists the types.", *type, *cause));
            }
        }
        auto* first = &queues_.emplace_back(device_, kernels_, device_.compute_queue());
        for (const auto& choice : device_.copy_queues()) {
            const bool shared = choice == device_.compute_queue();
            copy_queues_.push_back(shared ? first : &queues_.emplace_back(device_, kernels_, choice, first));
        }
    }

    [[nodiscard]] std::uint64_t capacity_bytes(Memory memory) const override {
        const auto& physical = device_.info();
        const auto capacity =
            std::min(physical.max_buffer_bytes, safe_capacity_bytes(physical.memory, type_for(memory)));
        const bool in_vram = info().crosses_pcie && (memory == Memory::vram || memory == Memory::mappable_vram);
        const auto free_bytes = in_vram ? std::nullopt : host::available_memory_bytes();
        return free_bytes ? std::min(capacity, *free_bytes / 2) : capacity;
    }

    [[nodiscard]] std::unique_ptr<Buffer> allocate(Memory memory, std::uint64_t size_bytes) override {
        if (memory == Memory::host_for_dma && wants_cuda_pages(device_.info(), options_) && can_import()) {
            try {
                return import_cuda_pages(size_bytes);
            } catch (const OutOfMemory& refusal) {
                if (size_bytes > 256 * MiB) {
                    throw;  // one outsize message must not change the memory of all the others
                }
                import_obstacle_ = refusal.what();
            }
        }
        return std::make_unique<VulkanBuffer>(kernels_, type_for(memory), size_bytes);
    }

    [[nodiscard]] std::unique_ptr<Buffer> allocate_coherent(Memory memory, std::uint64_t size_bytes) override {
        const auto twins = device_.info().has_coherent_memory ? allowed_types_ : 0;
        return std::make_unique<VulkanBuffer>(
            kernels_, device_coherent_twin(device_.info().memory, type_for(memory), twins), size_bytes);
    }

    [[nodiscard]] std::string dma_memory_obstacle() const override { return import_obstacle_.value_or(""); }
    void load_kernel(const Kernel& kernel, std::uint32_t variant) override { kernels_.pipeline_for(kernel, variant); }
    Queue& compute() override { return queues_.front(); }
    std::vector<Queue*> copy_queues() override { return copy_queues_; }

private:
    [[nodiscard]] std::uint32_t type_for(Memory memory) const {
        const auto choose = [&](MemoryKind kind, const char* name) {
            const auto type = choose_memory_type(device_.info().memory, kind, allowed_types_);
            return type ? *type : throw Unsupported(fmt::format("the device offers no {}", name));
        };
        const bool under_test = memory == Memory::host || memory == Memory::host_for_dma;
        if (under_test && options_.host_memory_type) {
            return *options_.host_memory_type;
        }
        if (under_test && options_.write_combined) {
            return choose(MemoryKind::host_write_combined, "write-combined host memory");
        }
        if (under_test || memory == Memory::host_readback) {
            return choose(MemoryKind::host_cached, "coherent host memory");
        }
        return memory == Memory::vram ? choose(MemoryKind::vram, "VRAM")
                                      : choose(MemoryKind::mappable_vram, "VRAM that the CPU can map");
    }

    /// An NVIDIA copy engine fills the link only from host memory that bypasses the GPU's L2 cache. The Vulkan driver
    /// allocates none, but imports that of the CUDA driver.
    std::unique_ptr<Buffer> import_cuda_pages(std::uint64_t size_bytes) {
        try {
            cuda::ExportedPages pages(size_bytes, options_.numa_node);
            return std::make_unique<VulkanBuffer>(kernels_, type_for(Memory::host_for_dma), size_bytes, &pages);
        } catch (const Unsupported& refusal) {
            throw OutOfMemory(refusal.what());
        }
    }

    /// One trial with a small buffer decides for the run, unless a buffer of the usual size is refused later.
    bool can_import() {
        if (!device_.info().imports_cuda_pages || !can_import_buffers(device_)) {
            import_obstacle_ = "on this system the driver cannot share CUDA's memory with Vulkan";
        } else if (!import_obstacle_) {
            options_.numa_node = options_.numa_node ? options_.numa_node : node_of_new_pages();
            try {
                import_cuda_pages(4 * KiB);
                import_obstacle_ = "";
            } catch (const DeviceLost&) {
                throw;
            } catch (const Error& error) {
                import_obstacle_ = error.what();
            }
        }
        return import_obstacle_->empty();
    }

    DeviceOptions options_;
    LogicalDevice device_;
    std::uint32_t allowed_types_;
    Kernels kernels_;
    std::deque<VulkanQueue> queues_;
    std::vector<Queue*> copy_queues_;
    std::optional<std::string> import_obstacle_;  ///< nothing before the trial
};

}  // namespace

std::unique_ptr<Device> open_vulkan_device(const DeviceInfo& info, const PhysicalDevice& physical,
                                           const DeviceOptions& options) {
    // CUDA takes as long to start as the device to open, so the two go side by side. The trial import reports a
    // failure.
    const auto cuda_started =
        options.copy_queues > 0 && wants_cuda_pages(physical, options) && physical.imports_cuda_pages
            ? std::async(std::launch::async, cuda::start_driver)
            : std::future<void>();
    return std::make_unique<VulkanDevice>(info, physical, options);
}

}  // namespace slotbench::gpu::vulkan
