#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <span>
#include <string>

namespace slotbench::gpu {

/// As DeviceInfo::gpu_uuid has it, by which one card is recognized through two APIs.
inline std::string format_uuid(std::span<const std::uint8_t, 16> bytes) {
    const auto hex = [&](int first, int end) {
        return fmt::format("{:02x}", fmt::join(bytes.data() + first, bytes.data() + end, ""));
    };
    return fmt::format("{}-{}-{}-{}-{}", hex(0, 4), hex(4, 6), hex(6, 8), hex(8, 10), hex(10, 16));
}

}  // namespace slotbench::gpu
