#include "choose_queues.hpp"

namespace slotbench::gpu::vulkan {

bool is_transfer_only(const VkQueueFamilyProperties& family) {
    constexpr VkQueueFlags beside_the_point = VK_QUEUE_SPARSE_BINDING_BIT | VK_QUEUE_PROTECTED_BIT;
    return (family.queueFlags & ~beside_the_point) == VK_QUEUE_TRANSFER_BIT;
}

std::optional<std::uint32_t> choose_compute_family(const QueueFamilies& families) {
    std::optional<std::uint32_t> without_timestamps;
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        if ((families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0 || families[family].queueCount == 0) {
            continue;
        }
        if (families[family].timestampValidBits != 0) {
            return family;
        }
        without_timestamps = without_timestamps.value_or(family);
    }
    return without_timestamps;
}

std::vector<QueueChoice> choose_copy_queues(const QueueFamilies& families, std::size_t count) {
    std::vector<QueueChoice> queues;
    const auto take_from = [&](auto fits) {
        for (std::uint32_t family = 0; family < families.size(); ++family) {
            for (std::uint32_t index = 0; fits(family) && index < families[family].queueCount && queues.size() < count;
                 ++index) {
                queues.push_back({family, index});
            }
        }
    };
    const auto compute = choose_compute_family(families);
    take_from([&](std::uint32_t family) { return is_transfer_only(families[family]); });
    take_from([&](std::uint32_t family) { return family == compute; });
    take_from([&](std::uint32_t family) {
        return family != compute && (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
    });
    return queues;
}

}  // namespace slotbench::gpu::vulkan
