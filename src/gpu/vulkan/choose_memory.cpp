#include "choose_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "slotbench/base/sizes.hpp"

namespace slotbench::gpu::vulkan {
namespace {

constexpr VkMemoryPropertyFlags device_local_flag = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags cached_flag = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr VkMemoryPropertyFlags mappable_flags =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

bool has_flags(const VkMemoryType& type, VkMemoryPropertyFlags flags) {
    return (type.propertyFlags & flags) == flags;
}

/// Any other flag (AMD's device-coherent types, protected or lazy memory) is for a special use.
bool is_ordinary(const VkMemoryType& type) {
    return (type.propertyFlags & ~(device_local_flag | mappable_flags | cached_flag)) == 0;
}

bool is_true_host_memory(const MemoryTable& table, const VkMemoryType& type) {
    return has_flags(type, mappable_flags) && !has_flags(type, device_local_flag) &&
           !table.heaps.at(type.heapIndex).device_local;
}

bool has_separate_host_memory(const MemoryTable& table) {
    return std::ranges::any_of(table.types, [&](const auto& type) { return is_true_host_memory(table, type); });
}

bool serves_as_host_memory(const MemoryTable& table, const VkMemoryType& type) {
    return has_separate_host_memory(table) ? is_true_host_memory(table, type) : has_flags(type, mappable_flags);
}

bool is_of_kind(const MemoryTable& table, const VkMemoryType& type, MemoryKind kind) {
    switch (kind) {
        case MemoryKind::host_cached:
            return serves_as_host_memory(table, type);
        case MemoryKind::host_write_combined:
            return serves_as_host_memory(table, type) && !has_flags(type, cached_flag);
        case MemoryKind::vram:
            return has_flags(type, device_local_flag);
        case MemoryKind::mappable_vram:
            return has_flags(type, device_local_flag | mappable_flags);
    }
    return false;
}

}  // namespace

std::optional<std::uint32_t> choose_memory_type(const MemoryTable& table, MemoryKind kind,
                                                std::uint32_t allowed_types) {
    const auto merit = [&](std::uint32_t index) {
        const auto& type = table.types[index];
        return std::tuple(kind == MemoryKind::host_cached && has_flags(type, cached_flag),
                          table.heaps.at(type.heapIndex).size_bytes,
                          kind == MemoryKind::vram && !has_flags(type, mappable_flags));
    };
    std::optional<std::uint32_t> best;
    for (std::uint32_t index = 0; index < table.types.size(); ++index) {
        const auto& type = table.types[index];
        if ((allowed_types >> index & 1U) != 0 && is_ordinary(type) && is_of_kind(table, type, kind) &&
            (!best || merit(index) > merit(*best))) {
            best = index;
        }
    }
    return best;
}

std::uint32_t device_coherent_twin(const MemoryTable& table, std::uint32_t type, std::uint32_t allowed_types) {
    const auto& plain = table.types.at(type);
    for (std::uint32_t index = 0; index < table.types.size(); ++index) {
        const auto& twin = table.types[index];
        if ((allowed_types >> index & 1U) != 0 && twin.heapIndex == plain.heapIndex &&
            has_flags(twin, plain.propertyFlags | VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD)) {
            return index;
        }
    }
    return type;
}

std::optional<std::string> why_not_host_memory(const MemoryTable& table, std::uint32_t type,
                                               std::uint32_t allowed_types) {
    if (type >= table.types.size()) {
        return fmt::format("the device has only {} memory types", table.types.size());
    }
    if (!serves_as_host_memory(table, table.types[type])) {
        return "it is not coherent host memory";
    }
    if (!is_ordinary(table.types[type]) || (allowed_types >> type & 1U) == 0) {
        return "it cannot hold an ordinary buffer";
    }
    return std::nullopt;
}

std::uint64_t safe_capacity_bytes(const MemoryTable& table, std::uint32_t type) {
    const auto& heap = table.heaps.at(table.types.at(type).heapIndex);
    // A small BAR is shared with the driver and the desktop. A third of the smallest seen (214 MiB) holds 64 MiB.
    const bool small_bar =
        has_flags(table.types[type], device_local_flag | mappable_flags) && heap.size_bytes <= 512 * MiB;
    return std::min(heap.size_bytes / (small_bar ? 3 : 2), heap.budget_bytes.value_or(heap.size_bytes) / 4 * 3);
}

bool crosses_pcie(results::DeviceType type, const MemoryTable& table) {
    // Heap flags alone cannot tell: RADV gives an APU a host heap too.
    return type == results::DeviceType::discrete && has_separate_host_memory(table);
}

std::vector<std::string> memory_flag_names(VkMemoryPropertyFlags flags) {
    constexpr std::array by_bit{"device_local",     "host_visible", "host_coherent",       "host_cached",
                                "lazily_allocated", "protected",    "device_coherent_amd", "device_uncached_amd"};
    std::vector<std::string> names;
    for (std::size_t bit = 0; bit < by_bit.size(); ++bit) {
        if ((flags >> bit & 1U) != 0) {
            names.emplace_back(by_bit.at(bit));
        }
    }
    return names;
}

}  // namespace slotbench::gpu::vulkan
