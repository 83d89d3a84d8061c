#pragma once

#include <optional>

#include "slotbench/base/sizes.hpp"
#include "slotbench/gpu/queue.hpp"

namespace slotbench::gpu {

/// A buffer's memory seen as a linear image, byte for byte, so that whole rows of it can be copied by image commands.
/// The buffer must outlive it.
class RowImage {
public:
    static constexpr std::uint64_t row_bytes = 64 * KiB;

    /// Nothing if the queue cannot copy such an image, or the driver would lay it out otherwise.
    static std::optional<RowImage> over(const Buffer& buffer, Queue& queue);

    /// The offset is the same at both ends. It and the size are multiples of `row_bytes`.
    void record_copy_from(VkCommandBuffer commands, const Buffer& from, std::uint64_t offset_bytes,
                          std::uint64_t size_bytes) const;
    void record_copy_to(VkCommandBuffer commands, const Buffer& to, std::uint64_t offset_bytes,
                        std::uint64_t size_bytes) const;

private:
    Owned<VkImage> image_;
};

}  // namespace slotbench::gpu
