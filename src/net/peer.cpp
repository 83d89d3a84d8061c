#include "peer.hpp"

#include <fmt/format.h>

#include "slotbench/net/connecting.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/token.hpp"

namespace slotbench::net {
namespace {

std::uint32_t link_header_bytes_of(const LinkEnd& end) {
    constexpr std::uint32_t ethernet_bytes = 14;
    constexpr std::uint32_t ntb_transport_bytes = 12;
    const auto& found = end.network_interface();
    const bool framed = !found || found->mac;
    return (framed ? ethernet_bytes : 0) + (end.device().is_ntb ? ntb_transport_bytes : 0);
}

}  // namespace

Peer::Peer(const Endpoint& endpoint, const std::optional<std::string>& token, Seconds timeout,
           const SysfsStandIn& sysfs)
    : connection_(connect_to(endpoint, timeout)), sysfs_(sysfs), end_(*connection_, Role::client, sysfs) {
    connection_->set_limits(timeout, 2 * timeout);
    const auto greeting = connection_->expect("slotbench");
    if (const auto version = greeting.integer("version"); version != protocol_version) {
        throw Error(ExitCode::failed,
                    fmt::format("the server speaks version {} of the protocol and this client {}. Use "
                                "the same release of slotbench on both",
                                version, protocol_version));
    }
    const auto& challenge = greeting.text("challenge");
    ControlMessage open("open");
    connection_->send(token ? open.set_text("proof", proof_of(*token, challenge)) : open);
    const auto welcome = connection_->expect("welcome");
    identity_ = welcome.text("identity");
    facts_ = server_facts_from(welcome);
    if (const auto boot = boot_identity(); boot && welcome.has("boot")) {
        same_host_ = welcome.text("boot") == hmac(*boot, challenge);
    }
}

Peer::~Peer() {
    try {
        connection_->set_limits(Seconds(0.2), Seconds(0.2));
        connection_->send(ControlMessage("bye"));
    } catch (const std::exception&) {
        return;  // closing tells the server as much
    }
}

void Peer::begin_request(const ControlMessage& request) {
    connection_->set_limits(connection_->timeout(), 2 * connection_->timeout() + Seconds(1));
    connection_->send(request);
    since_request_ = {};
}

Measurement Peer::measure(const Transfer& transfer, CommonStart& start) {
    begin_request(message_of(transfer));
    Measurement measurement{.transfer = transfer, .link_header_bytes = link_header_bytes_of(end_)};
    measurement.client = end_.exchange(transfer, &start);
    measurement.server = outcome_from(connection_->expect("outcome"));
    check_accounts(measurement);
    return measurement;
}

std::optional<double> Peer::busy_cpus() {
    begin_request(ControlMessage("survey"));
    const auto here = measure_busy_cpus();
    const auto there = connection_->expect("survey").number("busy_cpus");
    return std::max(here, there);
}

void Peer::keep_alive() {
    if (since_request_.elapsed() > Seconds(20)) {
        begin_request(ControlMessage("ping"));
        connection_->expect("ping");
    }
}

results::NetInterface Peer::describe_interface() const {
    const auto& found = end_.network_interface();
    auto record = found ? record_of(*found, end_.device(), sysfs_) : results::NetInterface{};
    record.congestion_control = connection_->tcp_facts().congestion_control;
    record.server_ntb = facts_.ntb;
    record.same_host = same_host_;
    return record;
}

}  // namespace slotbench::net
