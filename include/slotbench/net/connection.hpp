#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "slotbench/net/control_message.hpp"
#include "slotbench/net/interface.hpp"
#include "slotbench/net/system.hpp"
#include "slotbench/net/watchdog.hpp"

namespace slotbench::net {

struct TcpSocket;

/// A blocking TCP connection that carries control messages and payload in turn. A call that fails or passes a limit
/// throws Error(failed), whose text names no address; after Ctrl-C it throws Stopped.
class Connection {
public:
    /// `timeout` is how long the other end may be silent, until `set_limits` says otherwise.
    Connection(std::unique_ptr<TcpSocket> socket, host::Seconds timeout);
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    void send_all(std::span<const std::byte> bytes);
    /// At least one byte.
    std::size_t receive_some(std::span<std::byte> buffer);
    void receive_all(std::span<std::byte> buffer);

    /// A message goes as its length in two bytes, the high one first, and its text.
    void send(const ControlMessage& message);
    ControlMessage receive();
    /// The next message, which must have this verb. If it is the other end's refusal, throws with its reason.
    ControlMessage expect(std::string_view verb);

    /// Whether bytes wait to be read; one system call.
    bool has_input();
    /// The same, but true also once the connection has ended; slower.
    bool would_not_block();

    void set_no_delay(bool on);
    /// Lets a read wait until so many bytes have come, where the system allows that.
    void set_least_read(std::size_t size_bytes);
    void set_limits(host::Seconds silence, std::optional<host::Seconds> total = std::nullopt) {
        watchdog_.set_limits(silence, total);
    }
    [[nodiscard]] host::Seconds timeout() const { return timeout_; }

    /// Makes the present call and all later ones fail. Safe on any thread.
    void abort();

    [[nodiscard]] IpAddress local_address() const;
    [[nodiscard]] IpAddress remote_address() const;
    [[nodiscard]] std::string remote_text() const;
    [[nodiscard]] TcpFacts tcp_facts() const;

private:
    [[noreturn]] void fail(const std::error_code& error) const;

    std::unique_ptr<TcpSocket> socket_;
    host::Seconds timeout_;
    Watchdog watchdog_;
};

}  // namespace slotbench::net
