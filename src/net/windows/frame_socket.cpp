#include "slotbench/net/frame_socket.hpp"

#include "slotbench/base/error.hpp"

namespace slotbench::net {

std::unique_ptr<FrameSocket> open_frame_socket(const Interface& /*network_interface*/, std::uint32_t /*id*/) {
    throw Unsupported("raw Ethernet frames need Linux");
}

}  // namespace slotbench::net
