#include "tcp_transfers.hpp"

#include <algorithm>
#include <cstring>

#include "slotbench/net/common_start.hpp"
#include "slotbench/net/payload.hpp"
#include "slotbench/net/rate_sampler.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::net {
namespace {

constexpr std::size_t stream_read_bytes = 256 * KiB;
constexpr double fast_bytes_per_s = 125e6;

Tally tcp_sender_tally(const Connection& connection, std::uint64_t payload_bytes) {
    constexpr std::uint32_t tcp_header_bytes = 20;
    const std::uint32_t ip_header_bytes = connection.remote_address().is_v6 ? 40 : 20;
    const auto facts = connection.tcp_facts();
    return {.payload_bytes = payload_bytes,
            .frame_payload_bytes = facts.segment_bytes,
            .frame_header_bytes = ip_header_bytes + tcp_header_bytes + facts.option_bytes};
}

/// Sends stamped requests and checks that each comes back whole.
class Asker {
public:
    Asker(Connection& connection, const Transfer& transfer)
        : connection_(connection),
          request_(test_pattern(transfer.size_bytes, transfer.seed)),
          reply_(request_.size()) {}

    /// The round trip in ns.
    double ask(bool last = false) {
        request_.front() = stamp_of(count_++, last);
        const host::Stopwatch stopwatch;
        connection_.send_all(request_);
        connection_.receive_all(reply_);
        const auto elapsed = stopwatch.elapsed();
        if (std::memcmp(reply_.data(), request_.data(), request_.size()) != 0) {
            throw PayloadDamaged();
        }
        return elapsed.count() * 1e9;
    }

    /// At least one round trip.
    std::vector<double> ask_for(Seconds time) {
        std::vector<double> times_ns;
        const host::Stopwatch stopwatch;
        do {
            times_ns.push_back(ask());
        } while (stopwatch.elapsed() < time);
        return times_ns;
    }

    [[nodiscard]] std::uint64_t bytes_sent() const { return count_ * request_.size(); }

private:
    Connection& connection_;
    std::vector<std::byte> request_;
    std::vector<std::byte> reply_;
    std::uint64_t count_ = 0;
};

}  // namespace

Tally send_stream(Connection& connection, const Transfer& transfer) {
    auto block = test_pattern(block_bytes_for(transfer.size_bytes), transfer.seed);
    std::uint64_t blocks = 0;
    connection.set_no_delay(transfer.no_delay);
    for (bool last = false; !last;) {
        last = connection.has_input();
        block.front() = stamp_of(blocks++, last);
        for (std::size_t at = 0; at < block.size(); at += transfer.size_bytes) {
            connection.send_all({&block[at], transfer.size_bytes});
        }
    }
    connection.set_no_delay(true);
    connection.expect("stop");
    if (connection.expect("drained").flag("damaged")) {
        throw PayloadDamaged();
    }
    return tcp_sender_tally(connection, blocks * block.size());
}

Tally receive_stream(Connection& connection, const Transfer& transfer) {
    std::vector<std::byte> buffer(stream_read_bytes);
    StreamChecker checker(transfer.size_bytes, transfer.seed);
    RateSampler sampler(transfer);
    Tally tally;
    bool stopping = false;
    bool batching = false;
    for (const auto began = steady_time(); !checker.ended();) {
        const auto size = connection.receive_some(buffer);
        const auto now = steady_time();
        sampler.add(now, size, size < buffer.size());
        checker.take({buffer.data(), size});
        tally.payload_bytes += size;
        // On a fast link, waking for every message costs more than copying it. A slow one is read promptly.
        if (!batching && !stopping &&
            static_cast<double>(tally.payload_bytes) > MiB + fast_bytes_per_s * (now - began).count()) {
            connection.set_least_read(std::min<std::size_t>(8 * transfer.size_bytes, stream_read_bytes / 2));
            batching = true;
        }
        if (!stopping && (sampler.done() || checker.damaged())) {
            connection.set_least_read(1);  // the stream is about to end, perhaps on fewer
            connection.send(ControlMessage("stop"));
            stopping = true;
        }
    }
    if (!stopping) {
        throw PayloadDamaged();  // a stamp said "last" that the sender had no cause to write
    }
    connection.send(ControlMessage("drained").set_integer("damaged", checker.damaged()));
    if (checker.damaged()) {
        throw PayloadDamaged();
    }
    tally.samples = sampler.gbit_per_s();
    return tally;
}

Tally ask_round_trips(Connection& connection, const Transfer& transfer) {
    Asker asker(connection, transfer);
    asker.ask_for(transfer.warm_up());
    std::vector<std::vector<double>> intervals(samples_per_point);
    for (auto& times_ns : intervals) {
        times_ns = asker.ask_for(transfer.duration / samples_per_point);
    }
    if (transfer.together) {
        asker.ask_for(transfer.warm_up());
    }
    asker.ask(true);
    auto tally = tcp_sender_tally(connection, asker.bytes_sent());
    std::vector<double> all_ns;
    for (const auto& times_ns : intervals) {
        tally.samples.push_back(stats::median(times_ns));
        all_ns.insert(all_ns.end(), times_ns.begin(), times_ns.end());
    }
    tally.percentiles = results::percentiles_of(all_ns);
    tally.histogram = results::histogram_of(all_ns);
    return tally;
}

Tally answer_round_trips(Connection& connection, const Transfer& transfer) {
    std::vector<std::byte> message(transfer.size_bytes);
    std::uint64_t count = 0;
    do {
        connection.receive_all(message);
        connection.send_all(message);
    } while (!read_stamp(message.front(), count++));
    return {.payload_bytes = count * message.size()};
}

}  // namespace slotbench::net
