#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <optional>
#include <string>

#include "slotbench/net/connecting.hpp"
#include "slotbench/net/interface_device.hpp"

namespace slotbench::net {

inline constexpr std::size_t max_clients = 16;
/// Connections that have not yet proved the token. The oldest makes way for a new one, so they lock nobody out.
inline constexpr std::size_t max_strangers = 32;

struct ServerSettings {
    Endpoint endpoint{"127.0.0.1"};
    std::optional<std::string> token;  ///< without one, only loopback may be bound
    bool once = false;
    host::Seconds timeout{10};
    SysfsStandIn sysfs;
    /// Given a line about each client, on that client's thread.
    std::function<void(const std::string&)> log = [](const std::string& /*line*/) {};
};

class Server {
public:
    /// Listens at once. Throws as Listener does.
    explicit Server(ServerSettings settings);
    ~Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    [[nodiscard]] Endpoint endpoint() const { return listener_.endpoint(); }

    /// Serves until `stop`, or with `once` until the first client's connections have all ended. Throws Stopped.
    void run();
    /// Safe on any thread.
    void stop() { stopping_ = true; }

private:
    enum class Standing { stranger, client, gone };
    struct Visitor {
        std::unique_ptr<Connection> connection;
        std::atomic<Standing> standing{Standing::stranger};
        std::thread thread;
    };

    void accept_visitor();
    void forget_visitors();
    void attend(Visitor& visitor);
    /// Returns the challenge that the visitor answered.
    std::string admit(Visitor& visitor);
    void serve_client(Connection& connection, const std::string& challenge) const;

    ServerSettings settings_;
    Listener listener_;
    std::string identity_;         ///< random: it shows a client that two addresses lead to one server
    std::list<Visitor> visitors_;  ///< the oldest first; only `run`'s thread uses the list
    std::atomic<std::size_t> clients_{0};
    std::atomic<bool> had_client_{false};
    std::atomic<bool> stopping_{false};
};

}  // namespace slotbench::net
