#include "slotbench/net/server.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/host/process.hpp"
#include "slotbench/net/link_end.hpp"
#include "slotbench/net/token.hpp"

namespace slotbench::net {
namespace {

/// A visitor that spoke the protocol and is turned away.
class Refusal : public Error {
public:
    explicit Refusal(const std::string& reason) : Error(ExitCode::failed, reason) {}
};

void send_refusal(Connection& connection, const char* reason) {
    try {
        connection.set_limits(Seconds(0.5), Seconds(0.5));
        connection.send(ControlMessage("refuse").set_text("reason", reason));
    } catch (const Error&) {
        return;  // nobody is left to tell
    }
}

}  // namespace

Server::Server(ServerSettings settings)
    : settings_(std::move(settings)), listener_(settings_.endpoint, !settings_.token), identity_(random_text()) {}

Server::~Server() {
    for (auto& visitor : visitors_) {
        visitor.connection->abort();
    }
    for (auto& visitor : visitors_) {
        visitor.thread.join();
    }
}

void Server::run() {
    if (constexpr std::size_t shortest_safe = 16; settings_.token && settings_.token->size() < shortest_safe) {
        settings_.log(
            fmt::format("The token is short enough to guess. Use {} or more random characters.", shortest_safe));
    }
    while (!stopping_ && !(settings_.once && had_client_ && clients_ == 0)) {
        host::throw_if_stopped();
        try {
            accept_visitor();
        } catch (const std::system_error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));  // out of descriptors or threads, for now
        }
        forget_visitors();
    }
    host::throw_if_stopped();
}

void Server::accept_visitor() {
    if (auto connection = listener_.accept(settings_.timeout)) {
        std::list<Visitor> arrival(1);
        auto& visitor = arrival.front();
        visitor.connection = std::move(connection);
        visitor.thread = std::thread([this, &visitor] { attend(visitor); });
        visitors_.splice(visitors_.end(), arrival);
    }
}

void Server::forget_visitors() {
    auto strangers = static_cast<std::size_t>(
        std::ranges::count_if(visitors_, [](const Visitor& each) { return each.standing == Standing::stranger; }));
    visitors_.remove_if([&](Visitor& visitor) {
        auto stranger = Standing::stranger;
        if (strangers > max_strangers && visitor.standing.compare_exchange_strong(stranger, Standing::gone)) {
            visitor.connection->abort();
            --strangers;
        }
        if (visitor.standing != Standing::gone) {
            return false;
        }
        visitor.thread.join();
        return true;
    });
}

void Server::attend(Visitor& visitor) {
    auto& connection = *visitor.connection;
    const auto log = [&](std::string_view event) {
        settings_.log(fmt::format("{}: {}", connection.remote_text(), event));
    };
    try {
        const auto challenge = admit(visitor);
        log("connected");
        serve_client(connection, challenge);
        log("finished");
    } catch (const Refusal& refusal) {
        send_refusal(connection, refusal.what());
        log(fmt::format("refused: {}", refusal.what()));
    } catch (const std::exception& error) {
        if (visitor.standing == Standing::client) {  // a stranger's garbage is worth no answer and no line
            send_refusal(connection, error.what());
            log(fmt::format("dropped: {}", error.what()));
        }
    }
    if (visitor.standing == Standing::client) {
        --clients_;
    }
    connection.abort();
    visitor.standing = Standing::gone;
}

std::string Server::admit(Visitor& visitor) {
    auto& connection = *visitor.connection;
    connection.set_limits(settings_.timeout, settings_.timeout);
    auto challenge = random_text();
    connection.send(
        ControlMessage("slotbench").set_integer("version", protocol_version).set_text("challenge", challenge));
    const auto answer = connection.expect("open");
    if (settings_.token &&
        !(answer.has("proof") && is_right_proof(answer.text("proof"), *settings_.token, challenge))) {
        throw Refusal(fmt::format("the token is {}. Set SLOTBENCH_TOKEN, or give --token-file, as on the server",
                                  answer.has("proof") ? "wrong" : "missing"));
    }
    auto stranger = Standing::stranger;
    if (++clients_ > max_clients || !visitor.standing.compare_exchange_strong(stranger, Standing::client)) {
        --clients_;
        throw Refusal(
            fmt::format("it serves at most {} connections. Try again when others have finished", max_clients));
    }
    had_client_ = true;
    return challenge;
}

void Server::serve_client(Connection& connection, const std::string& challenge) const {
    LinkEnd end(connection, Role::server, settings_.sysfs);
    auto welcome =
        welcome_with({.simulated = settings_.sysfs.has_value(),
                      .ntb = end.device().is_ntb ? std::optional(read_ntb_transport(settings_.sysfs)) : std::nullopt});
    if (const auto boot = boot_identity()) {
        welcome.set_text("boot", hmac(*boot, challenge));
    }
    connection.send(welcome.set_text("identity", identity_));
    while (true) {
        connection.set_limits(client_idle_limit, client_idle_limit);
        const auto request = connection.receive();
        if (request.verb() == "bye") {
            return;
        }
        if (request.verb() == "ping") {
            connection.send(request);
        } else if (request.verb() == "survey") {
            connection.send(ControlMessage("survey").set_number("busy_cpus", measure_busy_cpus()));
        } else if (request.verb() == "transfer") {
            try {
                connection.send(message_of(end.exchange(transfer_from(request))));
            } catch (const Unsupported&) {
                continue;  // the client has come to the same end
            }
        } else {
            throw ProtocolError("there is no request " + request.verb());
        }
    }
}

}  // namespace slotbench::net
