#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "slotbench/host/clocks.hpp"
#include "slotbench/net/interface.hpp"

namespace slotbench::net {

/// IEEE 802's first EtherType for local experiments.
inline constexpr std::uint16_t frame_ether_type = 0x88B5;
/// The receiver's id and the frame's number, four bytes each, the high byte first.
inline constexpr std::size_t raw_header_bytes = 8;
inline constexpr std::size_t frames_per_batch = 32;

struct Frame {
    std::uint32_t number = 0;
    std::span<const std::byte> payload;  ///< on arrival, with any padding that the link added
    MacAddress source{};                 ///< set on arrival
};

/// Sends and receives batches of Ethernet frames on one interface. The calls throw Error(failed).
class FrameSocket {
public:
    virtual ~FrameSocket() = default;

    /// How many frames of this payload are sure to fit the receive queue.
    [[nodiscard]] virtual std::size_t queue_frames(std::size_t payload_bytes) const = 0;

    /// Sends up to a batch, and returns how many frames the interface took: none while its queue is full.
    virtual std::size_t send(const MacAddress& to, std::uint32_t receiver_id, std::span<const Frame> frames) = 0;

    /// Up to a batch, valid until the next call. Empty if nothing came in time.
    virtual std::span<const Frame> receive(std::chrono::milliseconds wait) = 0;
};

/// A socket that sees only the frames that carry `id`. Throws Unsupported without the right to open one.
std::unique_ptr<FrameSocket> open_frame_socket(const Interface& network_interface, std::uint32_t id);

}  // namespace slotbench::net
