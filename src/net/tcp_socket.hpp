#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

// Slow to compile: only for the sources that call Asio.

namespace slotbench::net {

struct TcpSocket {
    asio::io_context context{1};
    asio::ip::tcp::socket socket{context};
    asio::ip::tcp::endpoint remote;  ///< kept, since the system forgets it when the connection ends
};

/// An IPv4 address as itself, also where a dual-stack socket shows it in IPv6's form.
inline asio::ip::address unmapped(const asio::ip::address& address) {
    if (address.is_v6() && address.to_v6().is_v4_mapped()) {
        return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
    }
    return address;
}

}  // namespace slotbench::net
