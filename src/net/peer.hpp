#pragma once

#include <memory>
#include <optional>
#include <string>

#include "slotbench/net/endpoint.hpp"
#include "slotbench/net/link_end.hpp"
#include "slotbench/net/points.hpp"

namespace slotbench::net {

/// A server, as its client sees it. Every call throws Error(failed) with a text that names no address.
class Peer {
public:
    Peer(const Endpoint& endpoint, const std::optional<std::string>& token, Seconds timeout, const SysfsStandIn& sysfs);
    ~Peer();
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;

    /// After Unsupported the peer can still be used; after any other Error it cannot.
    Measurement measure(const Transfer& transfer, CommonStart& start);

    /// How many CPUs other work keeps busy, on the busier of the two machines.
    std::optional<double> busy_cpus();

    /// Tells the server, now and then, that this client is still there.
    void keep_alive();

    /// The same for two addresses of one server.
    [[nodiscard]] const std::string& identity() const { return identity_; }
    [[nodiscard]] bool is_simulated() const { return facts_.simulated; }
    [[nodiscard]] results::NetInterface describe_interface() const;

private:
    void begin_request(const ControlMessage& request);

    std::unique_ptr<Connection> connection_;
    SysfsStandIn sysfs_;
    LinkEnd end_;
    std::string identity_;
    ServerFacts facts_;
    std::optional<bool> same_host_;
    host::Stopwatch since_request_;
};

}  // namespace slotbench::net
