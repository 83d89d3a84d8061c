#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "slotbench/base/error.hpp"

namespace slotbench::net {

class PayloadDamaged : public Error {
public:
    PayloadDamaged()
        : Error(ExitCode::failed, "the payload arrived damaged. Check the link, its driver and its offloads") {}
};

/// Bytes that do not compress, and that both ends make alike from the seed.
std::vector<std::byte> test_pattern(std::size_t size_bytes, std::uint64_t seed);

// A TCP stream is a row of blocks. Each is a whole number of messages and holds the test pattern, but for its first
// byte: a stamp that numbers the block and tells whether it is the last. So the stream ends without a close.

std::size_t block_bytes_for(std::size_t message_bytes);

constexpr std::byte stamp_of(std::uint64_t number, bool last) {
    return static_cast<std::byte>((number & 0x7f) | (last ? 0x80 : 0));
}

/// Whether the stamp says "last". Throws PayloadDamaged if it is not the stamp of this number.
bool read_stamp(std::byte stamp, std::uint64_t number);

/// Compares every byte of a stream with what was sent.
class StreamChecker {
public:
    StreamChecker(std::size_t message_bytes, std::uint64_t seed)
        : block_(test_pattern(block_bytes_for(message_bytes), seed)) {}

    /// Takes the next bytes. Throws PayloadDamaged where the end of the stream can no longer be found.
    void take(std::span<const std::byte> bytes);

    [[nodiscard]] bool ended() const { return in_last_block_ && offset_ == 0; }
    [[nodiscard]] bool damaged() const { return damaged_; }

private:
    std::vector<std::byte> block_;
    std::size_t offset_ = 0;
    std::uint64_t blocks_ = 0;
    bool in_last_block_ = false;
    bool damaged_ = false;
};

}  // namespace slotbench::net
