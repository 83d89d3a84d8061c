#pragma once

#include <optional>

#include "slotbench/net/control_message.hpp"
#include "slotbench/results/net.hpp"

namespace slotbench::net {

/// What a server's welcome says about its end of the link.
struct ServerFacts {
    bool simulated = false;  ///< it reads a stand-in for /sys
    std::optional<results::NtbTransport> ntb;

    bool operator==(const ServerFacts&) const = default;
};

ControlMessage welcome_with(const ServerFacts& facts);

/// Throws ProtocolError.
ServerFacts server_facts_from(const ControlMessage& welcome);

}  // namespace slotbench::net
