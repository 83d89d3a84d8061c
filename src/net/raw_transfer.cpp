#include "raw_transfer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/host/process.hpp"
#include "slotbench/net/common_start.hpp"
#include "slotbench/net/frame_ledger.hpp"
#include "slotbench/net/payload.hpp"
#include "slotbench/net/rate_sampler.hpp"

namespace slotbench::net {
namespace {

/// After this long without a frame, a credit is repeated or a probe sent.
constexpr std::chrono::milliseconds frame_retry{10};
/// How long the receiver waits for the first frame, and for the last ones once the sender has stopped.
constexpr Seconds first_frame_patience{2};
constexpr Seconds last_frame_patience{0.3};

std::uint64_t integer_of(const MacAddress& address) {
    std::uint64_t value = 0;
    for (const auto byte : address) {
        value = value << 8 | byte;
    }
    return value;
}

MacAddress unicast_address_from(std::uint64_t value) {
    MacAddress address{};
    for (auto byte = address.rbegin(); byte != address.rend(); ++byte, value >>= 8) {
        *byte = static_cast<unsigned char>(value);
    }
    if ((address.front() & 1) != 0) {
        throw ProtocolError("it gave a group address as its own");
    }
    return address;
}

/// Opens the link's socket, and says how to reach it or why there is none.
ControlMessage offer_frames(FrameLink& link, const std::optional<Interface>& found) {
    ControlMessage offer("frames");
    const auto id = random_value<std::uint32_t>();
    try {
        link.socket = open_frame_socket(found.value_or(Interface{}), id);
    } catch (const Unsupported& error) {
        return offer.set_text("problem", error.what());
    }
    if (!found || !found->mac || !found->mtu) {
        return offer.set_text("problem", "the interface does not carry Ethernet frames");
    }
    if (found->through_gateway) {
        return offer.set_text("problem", "a router lies between the hosts, and raw frames do not pass it");
    }
    return offer.set_integer("id", id).set_integer("address", integer_of(*found->mac)).set_integer("mtu", *found->mtu);
}

void check_frames_arrived(std::uint64_t frames, bool damaged) {
    if (damaged) {
        throw PayloadDamaged();
    }
    if (frames == 0) {
        throw Unsupported("no raw frame arrived: the link drops EtherType 0x88B5, or frames of the interfaces' MTU");
    }
}

void check_frame_silence(const host::Stopwatch& silence, const Connection& connection) {
    if (silence.elapsed() > first_frame_patience + connection.timeout()) {
        throw Error(ExitCode::failed, fmt::format("no raw frame came for {:.0f} s", silence.elapsed().count()));
    }
}

class FrameSender {
public:
    FrameSender(Connection& connection, FrameLink& link, const Transfer& transfer)
        : connection_(connection), link_(link), plan_(transfer.size_bytes, link.frame_payload_bytes, transfer.seed) {}

    Tally run() {
        while (!connection_.has_input() && (tally_.frames < limit_ ? send_batch() : wait_for_credit())) {
            host::throw_if_stopped();
        }
        connection_.expect("stop");
        connection_.send(ControlMessage("sent").set_integer("frames", tally_.frames));
        const auto drained = connection_.expect("drained");
        check_frames_arrived(drained.integer("frames"), drained.flag("damaged"));
        tally_.frame_payload_bytes = static_cast<double>(link_.frame_payload_bytes);
        tally_.frame_header_bytes = raw_header_bytes;
        return tally_;
    }

private:
    // These two return false once the connection has something to say, which may be that it has ended.

    bool send_batch() {
        std::array<Frame, frames_per_batch> batch;
        const auto count = std::min<std::size_t>(batch.size(), limit_ - tally_.frames);
        for (std::size_t at = 0; at < count; ++at) {
            const auto number = static_cast<std::uint32_t>(tally_.frames + at);
            batch[at] = {number, plan_.payload_of(number)};
        }
        const auto sent = link_.socket->send(*receiver_, link_.other_id, std::span(batch).first(count));
        for (const auto& frame : std::span(batch).first(sent)) {
            tally_.payload_bytes += frame.payload.size();
        }
        tally_.frames += sent;
        return sent > 0 || !connection_.would_not_block();
    }

    bool wait_for_credit() {
        const auto credits = link_.socket->receive(frame_retry);
        for (const auto& credit : credits) {
            receiver_ = receiver_.value_or(credit.source);
            limit_ = std::max(limit_, std::min(credit.number, probe_flag - 1));
            since_credit_ = {};
        }
        if (tally_.frames < limit_) {
            return true;
        }
        check_frame_silence(since_credit_, connection_);
        if (receiver_ && since_probe_.elapsed() >= frame_retry) {
            const Frame probe{static_cast<std::uint32_t>(tally_.frames) | probe_flag};
            link_.socket->send(*receiver_, link_.other_id, {&probe, 1});
            since_probe_ = {};
        }
        return !connection_.would_not_block();
    }

    Connection& connection_;
    FrameLink& link_;
    FramePlan plan_;
    Tally tally_;
    std::optional<MacAddress> receiver_;
    std::uint32_t limit_ = 0;
    host::Stopwatch since_credit_;
    host::Stopwatch since_probe_;
};

class FrameReceiver {
public:
    FrameReceiver(Connection& connection, FrameLink& link, const Transfer& transfer)
        : connection_(connection),
          link_(link),
          plan_(transfer.size_bytes, link.frame_payload_bytes, transfer.seed),
          sampler_(transfer) {
        // Within the socket's queue, and within the 1000 frames that Linux queues for an interface by default.
        const auto payload_bytes = plan_.largest_payload_bytes();
        const auto frames = std::min<std::size_t>(link.socket->queue_frames(payload_bytes), MiB / payload_bytes);
        window_ = static_cast<std::uint32_t>(std::clamp<std::size_t>(frames, 1, 512));
    }

    Tally run() {
        sample();
        connection_.send(ControlMessage("stop"));
        const auto sent = connection_.expect("sent").integer("frames", ledger_.frames());
        since_frame_ = {};
        while (ledger_.frames() < sent && (take_batch() || since_frame_.elapsed() < last_frame_patience)) {
        }
        connection_.send(ControlMessage("drained")
                             .set_integer("frames", ledger_.frames())
                             .set_integer("damaged", ledger_.damaged()));
        check_frames_arrived(ledger_.frames(), ledger_.damaged());
        return {.payload_bytes = ledger_.payload_bytes(), .frames = ledger_.frames(), .samples = sampler_.gbit_per_s()};
    }

private:
    void sample() {
        give_credit();
        while (!sampler_.done() && !ledger_.damaged()) {
            if (take_batch()) {
                if (ledger_.sent_at_least() - credited_at_ > window_ / 4) {
                    give_credit();
                }
                continue;
            }
            if (connection_.would_not_block()) {
                connection_.expect("nothing");  // the sender has no cause to speak, so this throws what happened
            }
            if (ledger_.frames() == 0 && since_frame_.elapsed() > first_frame_patience) {
                return;
            }
            check_frame_silence(since_frame_, connection_);
            give_credit();
        }
    }

    /// Whether any new payload came.
    bool take_batch() {
        host::throw_if_stopped();
        const auto frames = link_.socket->receive(frame_retry);
        const auto now = steady_time();
        std::size_t bytes = 0;
        for (const auto& frame : frames) {
            bytes += ledger_.take(frame);
        }
        if (bytes > 0) {
            sampler_.add(now, bytes, frames.size() < frames_per_batch);
            since_frame_ = {};
        }
        return bytes > 0;
    }

    void give_credit() {
        credited_at_ = ledger_.sent_at_least();
        const Frame credit{credited_at_ + window_};
        link_.socket->send(link_.other_address, link_.other_id, {&credit, 1});
    }

    Connection& connection_;
    FrameLink& link_;
    FramePlan plan_;
    FrameLedger ledger_{plan_};
    RateSampler sampler_;
    std::uint32_t window_ = 1;
    std::uint32_t credited_at_ = 0;
    host::Stopwatch since_frame_;
};

}  // namespace

FrameLink agree_on_frames(Connection& connection, const std::optional<Interface>& network_interface, bool is_client) {
    FrameLink link;
    const auto ours = offer_frames(link, network_interface);
    connection.send(ours);
    const auto theirs = connection.expect("frames");
    if (ours.has("problem")) {
        throw Unsupported(ours.text("problem"));
    }
    if (theirs.has("problem")) {
        throw Unsupported(fmt::format("at the {}, {}", is_client ? "server" : "client", theirs.text("problem")));
    }
    constexpr std::uint64_t least_mtu = 68;
    link.other_id = static_cast<std::uint32_t>(theirs.integer("id", 0, UINT32_MAX));
    link.other_address = unicast_address_from(theirs.integer("address"));
    link.frame_payload_bytes =
        std::min(ours.integer("mtu", least_mtu), theirs.integer("mtu", least_mtu)) - raw_header_bytes;
    return link;
}

Tally send_frames(Connection& connection, FrameLink& link, const Transfer& transfer) {
    return FrameSender(connection, link, transfer).run();
}

Tally receive_frames(Connection& connection, FrameLink& link, const Transfer& transfer) {
    return FrameReceiver(connection, link, transfer).run();
}

}  // namespace slotbench::net
