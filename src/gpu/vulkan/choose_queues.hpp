#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "vulkan.hpp"

namespace slotbench::gpu::vulkan {

using QueueFamilies = std::vector<VkQueueFamilyProperties>;

struct QueueChoice {
    std::uint32_t family = 0;
    std::uint32_t index = 0;
    bool operator==(const QueueChoice&) const = default;
};

/// A family that copies and does nothing else: a copy engine, and not a video engine that can also copy.
bool is_transfer_only(const VkQueueFamilyProperties& family);

/// The first compute family that has timestamps, else the first.
std::optional<std::uint32_t> choose_compute_family(const QueueFamilies& families);

/// Up to `count` different queues for copies, transfer-only ones first. Never empty where there is a compute family.
std::vector<QueueChoice> choose_copy_queues(const QueueFamilies& families, std::size_t count);

}  // namespace slotbench::gpu::vulkan
