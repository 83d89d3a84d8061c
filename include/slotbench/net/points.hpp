#pragma once

#include <span>

#include "slotbench/net/transfer.hpp"
#include "slotbench/results/point.hpp"

// From what the two ends counted to the figures of a result. Pure.

namespace slotbench::net {

struct Measurement {
    Transfer transfer;
    Outcome client;
    Outcome server;
    std::uint32_t link_header_bytes = 0;

    [[nodiscard]] const Outcome& sender() const { return transfer.reverse ? server : client; }
    [[nodiscard]] const Outcome& receiver() const { return transfer.reverse ? client : server; }
    /// That of the end which took the samples.
    [[nodiscard]] const Tally& timed() const {
        return (transfer.kind == Kind::round_trip ? sender() : receiver()).tally;
    }
};

/// Throws ProtocolError unless the two ends' counts can both be true.
void check_accounts(const Measurement& measurement);

/// Headers' share of the bytes sent, if each message is cut into frames of its own.
double calculated_header_percent(double message_bytes, double frame_payload_bytes, double frame_header_bytes);

results::Point point_of(const Measurement& measurement);

/// Of several peers measured at the same time, the one whose round trips were slowest.
const Measurement& slowest_of(std::span<const Measurement> measurements);

/// Several peers at the same time: the sum of their streams, or the slowest one's round trips.
results::Point combined_point_of(std::span<const Measurement> measurements);

}  // namespace slotbench::net
