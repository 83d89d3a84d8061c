#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "slotbench/net/frame_socket.hpp"

namespace slotbench::net {

/// Set in the number of a frame without payload, which says "all frames below this number have been sent". It lets
/// the receiver give new credit when the last frames of a window were lost.
inline constexpr std::uint32_t probe_flag = 0x8000'0000;

/// What each frame of a raw stream carries. A message is cut into frames, and never shares one with another.
class FramePlan {
public:
    FramePlan(std::size_t message_bytes, std::size_t frame_payload_bytes, std::uint64_t seed);

    [[nodiscard]] std::span<const std::byte> payload_of(std::uint32_t number) const;
    [[nodiscard]] std::size_t largest_payload_bytes() const { return largest_payload_bytes_; }

private:
    std::size_t message_bytes_;
    std::size_t largest_payload_bytes_;
    std::size_t frames_per_message_;
    std::vector<std::byte> pattern_;
};

/// The receiver's account of a raw stream. Frames may come late, twice or never.
class FrameLedger {
public:
    explicit FrameLedger(const FramePlan& plan) : plan_(plan) {}

    /// Checks the frame's payload and returns its size, or 0 for a probe or a repeat.
    std::size_t take(const Frame& frame);

    /// Every frame below this number has left the sender.
    [[nodiscard]] std::uint32_t sent_at_least() const { return sent_at_least_; }
    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    [[nodiscard]] std::uint64_t payload_bytes() const { return payload_bytes_; }
    [[nodiscard]] bool damaged() const { return damaged_; }

private:
    const FramePlan& plan_;
    /// The number, plus one, of the latest frame in each class of numbers: far more of them than can be in flight.
    std::vector<std::uint32_t> latest_ = std::vector<std::uint32_t>(16384);
    std::uint32_t sent_at_least_ = 0;
    std::uint64_t frames_ = 0;
    std::uint64_t payload_bytes_ = 0;
    bool damaged_ = false;
};

}  // namespace slotbench::net
