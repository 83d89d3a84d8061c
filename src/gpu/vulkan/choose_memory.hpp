#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/machine.hpp"
#include "vulkan.hpp"

namespace slotbench::gpu::vulkan {

struct MemoryHeap {
    std::uint64_t size_bytes = 0;
    bool device_local = false;
    std::optional<std::uint64_t> budget_bytes;  ///< what the driver says is left for this process
};

struct MemoryTable {
    std::vector<VkMemoryType> types;
    std::vector<MemoryHeap> heaps;
};

enum class MemoryKind { host_cached, host_write_combined, vram, mappable_vram };

/// The best memory type of that kind among `allowed_types` (a buffer's memoryTypeBits), if there is one.
/// Host memory is coherent and not device-local, unless every type is. Without a cached type, `host_cached` takes any.
std::optional<std::uint32_t> choose_memory_type(const MemoryTable& table, MemoryKind kind, std::uint32_t allowed_types);

/// The same memory as `type` with AMD's device-coherent flag, which bypasses the GPU's caches; else `type` itself.
std::uint32_t device_coherent_twin(const MemoryTable& table, std::uint32_t type, std::uint32_t allowed_types);

/// Why the type that the user named cannot stand for host memory, or nothing if it can.
std::optional<std::string> why_not_host_memory(const MemoryTable& table, std::uint32_t type,
                                               std::uint32_t allowed_types);

/// The largest buffer to put in that type: well inside its heap, since a driver moves the excess to other memory
/// without a word.
std::uint64_t safe_capacity_bytes(const MemoryTable& table, std::uint32_t type);

/// Whether there is a link between the device and host memory to measure.
bool crosses_pcie(results::DeviceType type, const MemoryTable& table);

std::vector<std::string> memory_flag_names(VkMemoryPropertyFlags flags);

}  // namespace slotbench::gpu::vulkan
