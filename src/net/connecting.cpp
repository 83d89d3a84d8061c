#include "slotbench/net/connecting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/host/process.hpp"
#include "tcp_socket.hpp"

namespace slotbench::net {
namespace {

using Tcp = asio::ip::tcp;

constexpr std::chrono::milliseconds socket_wait_step{100};

/// Asks without AI_ADDRCONFIG, under which a machine with only loopback cannot find even 127.0.0.1.
std::vector<Tcp::endpoint> addresses_of(const Endpoint& endpoint) {
    asio::io_context context;
    asio::error_code ignored;
    const auto found = Tcp::resolver(context).resolve(endpoint.host, std::to_string(endpoint.port),
                                                      Tcp::resolver::numeric_service, ignored);
    return {found.begin(), found.end()};
}

asio::error_code connect_within(TcpSocket& tcp, host::Seconds timeout) {
    std::optional<asio::error_code> answer;
    tcp.socket.async_connect(tcp.remote, [&](const asio::error_code& error) { answer = error; });
    for (const host::Stopwatch waited; !answer && waited.elapsed() < timeout;) {
        host::throw_if_stopped();
        tcp.context.run_for(socket_wait_step);
    }
    return answer.value_or(asio::error::timed_out);
}

/// IPv4 if the name has both, as "localhost" has.
Tcp::endpoint address_to_bind(const Endpoint& endpoint, bool loopback_only) {
    const auto addresses = addresses_of(endpoint);
    if (addresses.empty()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("cannot find the address of '{}'. Give --bind one of this machine's.", endpoint.host));
    }
    const auto v4 = std::ranges::find_if(addresses, [](const auto& each) { return each.address().is_v4(); });
    auto chosen = v4 == addresses.end() ? addresses.front() : *v4;
    if (loopback_only && !unmapped(chosen.address()).is_loopback()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("serving on {} needs a shared token, since other hosts can reach it. Set "
                                "SLOTBENCH_TOKEN or give --token-file, on both ends.",
                                endpoint.host));
    }
    return chosen;
}

}  // namespace

std::unique_ptr<Connection> connect_to(const Endpoint& endpoint, host::Seconds timeout) {
    std::string problem = "its name is unknown";
    for (const auto& address : addresses_of(endpoint)) {
        auto tcp = std::make_unique<TcpSocket>();
        tcp->remote = address;
        const auto error = connect_within(*tcp, timeout);
        if (!error) {
            return std::make_unique<Connection>(std::move(tcp), timeout);
        }
        problem = error.message();
    }
    throw Error(ExitCode::failed, fmt::format("cannot connect: {}. Check the address and the port, and that `slotbench "
                                              "net serve --bind ADDRESS` runs there",
                                              problem));
}

struct Listener::Acceptor {
    asio::io_context context{1};
    Tcp::acceptor socket{context};
};

Listener::Listener(const Endpoint& endpoint, bool loopback_only) : acceptor_(std::make_unique<Acceptor>()) {
    const auto address = address_to_bind(endpoint, loopback_only);
    try {
        acceptor_->socket.open(address.protocol());
#ifndef _WIN32  // where the option would let two servers share the port
        acceptor_->socket.set_option(asio::socket_base::reuse_address(true));
#endif
        acceptor_->socket.bind(address);
        acceptor_->socket.listen();
    } catch (const asio::system_error& error) {
        const bool port_at_fault =
            error.code() == asio::error::address_in_use || error.code() == asio::error::access_denied;
        throw Error(port_at_fault ? ExitCode::failed : ExitCode::bad_input,
                    fmt::format("cannot listen on {}: {}. {}", endpoint.text(), error.code().message(),
                                port_at_fault ? "Choose another --port." : "It must be an address of this machine."));
    }
}

Listener::~Listener() = default;

Endpoint Listener::endpoint() const {
    const auto bound = acceptor_->socket.local_endpoint();
    return {bound.address().to_string(), bound.port()};
}

std::unique_ptr<Connection> Listener::accept(host::Seconds timeout) {
    auto tcp = std::make_unique<TcpSocket>();
    std::optional<asio::error_code> answer;
    acceptor_->socket.async_accept(tcp->socket, tcp->remote, [&](const asio::error_code& error) { answer = error; });
    acceptor_->context.restart();
    acceptor_->context.run_for(socket_wait_step);
    if (!answer) {
        acceptor_->socket.cancel();
        acceptor_->context.restart();
        acceptor_->context.run();
    }
    if (answer == asio::error::operation_aborted) {
        return nullptr;
    }
    if (answer != asio::error_code{}) {
        throw asio::system_error(answer.value_or(asio::error::fault));
    }
    return std::make_unique<Connection>(std::move(tcp), timeout);
}

}  // namespace slotbench::net
