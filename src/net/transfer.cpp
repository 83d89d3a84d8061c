#include "slotbench/net/transfer.hpp"

#include <cmath>

namespace slotbench::net {
namespace {

std::uint64_t whole_microseconds(Seconds time) {
    return static_cast<std::uint64_t>(std::llround(time.count() * 1e6));
}

/// The numbers under a key, which must come in groups of three.
std::vector<double> triples_in(const ControlMessage& message, const std::string& key) {
    auto values = message.numbers(key);
    if (values.size() % 3 != 0) {
        throw ProtocolError(key + " is cut short");
    }
    return values;
}

}  // namespace

ControlMessage message_of(const Transfer& transfer) {
    return ControlMessage("transfer")
        .set_integer("kind", static_cast<std::uint64_t>(transfer.kind))
        .set_integer("size_bytes", transfer.size_bytes)
        .set_integer("duration_us", whole_microseconds(transfer.duration))
        .set_integer("seed", transfer.seed)
        .set_integer("reverse", transfer.reverse)
        .set_integer("no_delay", transfer.no_delay)
        .set_integer("together", transfer.together);
}

Transfer transfer_from(const ControlMessage& message) {
    const auto duration_us =
        message.integer("duration_us", whole_microseconds(min_duration), whole_microseconds(max_duration));
    return {.kind = static_cast<Kind>(message.integer("kind", 0, static_cast<std::uint64_t>(Kind::raw))),
            .size_bytes = message.integer("size_bytes", 1, max_message_bytes),
            .duration = Seconds(static_cast<double>(duration_us) / 1e6),
            .seed = message.integer("seed"),
            .reverse = message.flag("reverse"),
            .no_delay = message.flag("no_delay"),
            .together = message.flag("together")};
}

ControlMessage message_of(const Outcome& outcome) {
    const auto& [tally, usage] = outcome;
    std::vector<double> percentiles;
    if (tally.percentiles) {
        percentiles = {tally.percentiles->p50, tally.percentiles->p99, tally.percentiles->p99_9};
    }
    std::vector<double> bins;
    for (const auto& bin : tally.histogram) {
        bins.insert(bins.end(), {bin.low, bin.high, static_cast<double>(bin.count)});
    }
    return ControlMessage("outcome")
        .set_integer("payload_bytes", tally.payload_bytes)
        .set_integer("frames", tally.frames)
        .set_numbers("samples", tally.samples)
        .set_numbers("percentiles", percentiles)
        .set_numbers("histogram", bins)
        .set_number("frame_payload_bytes", tally.frame_payload_bytes)
        .set_number("frame_header_bytes", tally.frame_header_bytes)
        .set_number("thread_cpu_s", usage.thread_cpu_s)
        .set_number("system_cpu_s", usage.system_cpu_s)
        .set_number("dma_share", usage.dma_share);
}

Outcome outcome_from(const ControlMessage& message) {
    Tally tally{.payload_bytes = message.integer("payload_bytes", 1),
                .frames = message.integer("frames"),
                .samples = message.numbers("samples"),
                .frame_payload_bytes = message.number("frame_payload_bytes"),
                .frame_header_bytes = message.number("frame_header_bytes")};
    if (const auto values = triples_in(message, "percentiles"); !values.empty()) {
        tally.percentiles = {values[0], values[1], values[2]};
    }
    const auto bins = triples_in(message, "histogram");
    for (std::size_t at = 0; at < bins.size(); at += 3) {
        tally.histogram.push_back({bins[at], bins[at + 1], static_cast<std::uint64_t>(bins[at + 2])});
    }
    return {std::move(tally),
            {.thread_cpu_s = message.number("thread_cpu_s"),
             .system_cpu_s = message.number("system_cpu_s"),
             .dma_share = message.number("dma_share")}};
}

}  // namespace slotbench::net
