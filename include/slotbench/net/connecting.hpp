#pragma once

#include <memory>

#include "slotbench/net/connection.hpp"
#include "slotbench/net/endpoint.hpp"

namespace slotbench::net {

/// Tries each address of the host. Throws Error(failed), whose text names neither the host nor an address.
std::unique_ptr<Connection> connect_to(const Endpoint& endpoint, host::Seconds timeout);

class Listener {
public:
    /// Port 0 is any that is free. Throws Error(bad_input) for an address that is not this machine's, or that is not
    /// loopback where `loopback_only` is set, and Error(failed) for a port that is taken.
    Listener(const Endpoint& endpoint, bool loopback_only);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    [[nodiscard]] Endpoint endpoint() const;

    /// The next connection, or null if none came within a tenth of a second.
    std::unique_ptr<Connection> accept(host::Seconds timeout);

private:
    struct Acceptor;
    std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace slotbench::net
