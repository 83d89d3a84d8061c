#pragma once

#include <memory>
#include <optional>

#include "slotbench/net/connection.hpp"
#include "slotbench/net/frame_socket.hpp"
#include "slotbench/net/transfer.hpp"

// The two ends of net-raw. The receiver sends credits: frames whose number says how far the sender may go. The sender
// learns where to send from the first credit, so no control message can point the stream at a third host.
// Where raw frames cannot be used, both ends throw Unsupported and the connection stays in step.

namespace slotbench::net {

struct FrameLink {
    std::unique_ptr<FrameSocket> socket;
    std::uint32_t other_id = 0;
    MacAddress other_address{};  ///< as the other end states it; only credits go there
    std::size_t frame_payload_bytes = 0;
};

/// Both ends call this at the same point of the protocol.
FrameLink agree_on_frames(Connection& connection, const std::optional<Interface>& network_interface, bool is_client);

Tally send_frames(Connection& connection, FrameLink& link, const Transfer& transfer);
Tally receive_frames(Connection& connection, FrameLink& link, const Transfer& transfer);

}  // namespace slotbench::net
