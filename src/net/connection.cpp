#include "slotbench/net/connection.hpp"

#include <algorithm>
#include <array>

#include "slotbench/host/process.hpp"
#include "tcp_socket.hpp"

namespace slotbench::net {
namespace {

IpAddress ip_address_of(const asio::ip::tcp::endpoint& endpoint) {
    const auto address = unmapped(endpoint.address());
    IpAddress result{.is_v6 = address.is_v6()};
    if (address.is_v6()) {
        result.bytes = address.to_v6().to_bytes();
        result.scope = static_cast<std::uint32_t>(address.to_v6().scope_id());
    } else {
        std::ranges::copy(address.to_v4().to_bytes(), result.bytes.begin());
    }
    return result;
}

}  // namespace

Connection::Connection(std::unique_ptr<TcpSocket> socket, host::Seconds timeout)
    : socket_(std::move(socket)), timeout_(timeout), watchdog_([this] { abort(); }) {
    asio::error_code ignored;
    socket_->socket.non_blocking(false, ignored);  // connecting left it otherwise, which costs a poll for each call
    set_no_delay(true);
    set_limits(timeout);
}

Connection::~Connection() = default;

void Connection::fail(const std::error_code& error) const {
    host::throw_if_stopped();
    const bool closed = error == asio::error::eof || error == asio::error::connection_reset ||
                        error == asio::error::broken_pipe || error == asio::error::connection_aborted;
    throw Error(ExitCode::failed, watchdog_.complaint().value_or(closed ? "the other end closed the connection"
                                                                        : "the connection broke: " + error.message()));
}

void Connection::send_all(std::span<const std::byte> bytes) {
    asio::error_code error;
    while (!bytes.empty()) {
        watchdog_.mark();
        bytes = bytes.subspan(socket_->socket.send(asio::buffer(bytes.data(), bytes.size()), 0, error));
        watchdog_.mark();
        if (error && error != asio::error::interrupted) {
            fail(error);
        }
    }
}

std::size_t Connection::receive_some(std::span<std::byte> buffer) {
    asio::error_code error;
    do {
        watchdog_.mark();
        const auto size = socket_->socket.receive(asio::buffer(buffer.data(), buffer.size()), 0, error);
        watchdog_.mark();
        if (!error) {
            return size;
        }
    } while (error == asio::error::interrupted);
    fail(error);
}

void Connection::receive_all(std::span<std::byte> buffer) {
    while (!buffer.empty()) {
        buffer = buffer.subspan(receive_some(buffer));
    }
}

void Connection::send(const ControlMessage& message) {
    auto bytes = message.encode();
    bytes.insert(0, {static_cast<char>(bytes.size() >> 8), static_cast<char>(bytes.size())});
    send_all(std::as_bytes(std::span(bytes)));
}

ControlMessage Connection::receive() {
    std::array<std::byte, 2> length{};
    receive_all(length);
    const auto size = std::to_integer<std::size_t>(length[0]) << 8 | std::to_integer<std::size_t>(length[1]);
    if (size > max_control_bytes) {
        throw ProtocolError("a message is too long");
    }
    std::string bytes(size, '\0');
    receive_all(std::as_writable_bytes(std::span(bytes)));
    return ControlMessage::parse(bytes);
}

ControlMessage Connection::expect(std::string_view verb) {
    auto message = receive();
    if (message.verb() == "refuse") {
        throw Error(ExitCode::failed, "the server refused: " + message.text("reason"));
    }
    if (message.verb() != verb) {
        throw ProtocolError("it sent " + message.verb() + " in place of " + std::string(verb));
    }
    return message;
}

bool Connection::has_input() {
    asio::error_code error;
    return socket_->socket.available(error) > 0 || error;
}

bool Connection::would_not_block() {
    asio::error_code ignored;
    asio::error_code error;
    char byte = 0;
    socket_->socket.non_blocking(true, ignored);
    socket_->socket.receive(asio::buffer(&byte, 1), asio::socket_base::message_peek, error);
    socket_->socket.non_blocking(false, ignored);
    return error != asio::error::would_block;
}

void Connection::set_no_delay(bool on) {
    asio::error_code ignored;  // a broken connection shows at the next send
    socket_->socket.set_option(asio::ip::tcp::no_delay(on), ignored);
}

void Connection::set_least_read(std::size_t size_bytes) {
    asio::error_code ignored;
    socket_->socket.set_option(asio::socket_base::receive_low_watermark(static_cast<int>(size_bytes)), ignored);
}

void Connection::abort() {
    asio::error_code ignored;
    socket_->socket.shutdown(asio::socket_base::shutdown_both, ignored);
    socket_->socket.cancel(ignored);  // on Windows it is this that ends a blocked call
}

IpAddress Connection::local_address() const {
    asio::error_code ignored;
    return ip_address_of(socket_->socket.local_endpoint(ignored));
}

IpAddress Connection::remote_address() const {
    return ip_address_of(socket_->remote);
}

std::string Connection::remote_text() const {
    return unmapped(socket_->remote.address()).to_string();
}

TcpFacts Connection::tcp_facts() const {
    return tcp_facts_of(static_cast<std::uintptr_t>(socket_->socket.native_handle()));
}

}  // namespace slotbench::net
