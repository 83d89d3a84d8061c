#include "slotbench/net/frame_ledger.hpp"

#include <algorithm>
#include <cstring>

#include "slotbench/net/payload.hpp"

namespace slotbench::net {
namespace {

/// Successive messages start at different places in the pattern, so that a stale buffer cannot pass for a new frame.
constexpr std::size_t pattern_shifts = 61;
constexpr std::size_t pattern_shift_bytes = 64;

}  // namespace

FramePlan::FramePlan(std::size_t message_bytes, std::size_t frame_payload_bytes, std::uint64_t seed)
    : message_bytes_(message_bytes),
      largest_payload_bytes_(std::min(message_bytes, frame_payload_bytes)),
      frames_per_message_((message_bytes + frame_payload_bytes - 1) / frame_payload_bytes),
      pattern_(test_pattern(message_bytes + pattern_shifts * pattern_shift_bytes, seed)) {}

std::span<const std::byte> FramePlan::payload_of(std::uint32_t number) const {
    const auto shift = number / frames_per_message_ % pattern_shifts * pattern_shift_bytes;
    const auto offset = number % frames_per_message_ * largest_payload_bytes_;
    return {&pattern_[shift + offset], std::min(largest_payload_bytes_, message_bytes_ - offset)};
}

std::size_t FrameLedger::take(const Frame& frame) {
    if ((frame.number & probe_flag) != 0) {
        sent_at_least_ = std::max(sent_at_least_, frame.number & ~probe_flag);
        return 0;
    }
    auto& latest = latest_[frame.number % latest_.size()];
    if (latest > frame.number) {
        return 0;
    }
    latest = frame.number + 1;
    sent_at_least_ = std::max(sent_at_least_, latest);
    const auto expected = plan_.payload_of(frame.number);
    damaged_ |= frame.payload.size() < expected.size() ||
                std::memcmp(frame.payload.data(), expected.data(), expected.size()) != 0;
    ++frames_;
    payload_bytes_ += expected.size();
    return expected.size();
}

}  // namespace slotbench::net
