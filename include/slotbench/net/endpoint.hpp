#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace slotbench::net {

inline constexpr std::uint16_t default_port = 7571;

struct Endpoint {
    std::string host;  ///< a name or an address
    std::uint16_t port = default_port;

    /// "host:7571" or "[::1]:7571".
    [[nodiscard]] std::string text() const;
    bool operator==(const Endpoint&) const = default;
};

/// Reads HOST, HOST:PORT, a bare IPv6 address or [ADDRESS]:PORT. Throws Error(bad_input).
Endpoint parse_endpoint(std::string_view text, std::uint16_t port_if_none);

}  // namespace slotbench::net
