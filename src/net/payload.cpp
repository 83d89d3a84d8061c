#include "slotbench/net/payload.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "slotbench/base/sizes.hpp"

namespace slotbench::net {

std::vector<std::byte> test_pattern(std::size_t size_bytes, std::uint64_t seed) {
    std::mt19937_64 generator(seed);
    std::vector<std::byte> pattern(size_bytes);
    std::uint64_t word = 0;
    for (std::size_t at = 0; at < size_bytes; ++at) {
        word = at % 8 == 0 ? generator() : word >> 8;
        pattern[at] = static_cast<std::byte>(word);
    }
    return pattern;
}

std::size_t block_bytes_for(std::size_t message_bytes) {
    // Small enough to stay in the CPU's cache, and large enough that looking for "stop" once a block costs nothing.
    return message_bytes * std::clamp<std::size_t>(128 * KiB / message_bytes, 1, 256);
}

bool read_stamp(std::byte stamp, std::uint64_t number) {
    if (stamp != stamp_of(number, false) && stamp != stamp_of(number, true)) {
        throw PayloadDamaged();
    }
    return stamp == stamp_of(number, true);
}

void StreamChecker::take(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        if (ended()) {
            throw PayloadDamaged();
        }
        if (offset_ == 0) {
            in_last_block_ = read_stamp(bytes.front(), blocks_++);
            block_.front() = bytes.front();
        }
        const auto size = std::min(bytes.size(), block_.size() - offset_);
        damaged_ |= std::memcmp(bytes.data(), &block_[offset_], size) != 0;
        offset_ = (offset_ + size) % block_.size();
        bytes = bytes.subspan(size);
    }
}

}  // namespace slotbench::net
