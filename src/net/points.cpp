#include "slotbench/net/points.hpp"

#include <algorithm>
#include <cmath>

#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::net {
namespace {

using MaybeNumber = std::optional<double>;

MaybeNumber rounded_if_known(MaybeNumber value) {
    return value ? MaybeNumber(results::rounded(*value)) : std::nullopt;
}

/// Over these ends together. Nothing if any is unknown, or if the clock was too coarse to move.
MaybeNumber cpu_us_per_kib(std::span<const Measurement> measurements, const Outcome& (Measurement::*end)() const,
                           MaybeNumber Usage::*time_s) {
    double seconds = 0;
    double kib = 0;
    for (const auto& measurement : measurements) {
        const auto& outcome = (measurement.*end)();
        if (!(outcome.usage.*time_s)) {
            return std::nullopt;
        }
        seconds += *(outcome.usage.*time_s);
        kib += static_cast<double>(outcome.tally.payload_bytes) / KiB;
    }
    return seconds > 0 && kib > 0 ? MaybeNumber(results::rounded(seconds * 1e6 / kib)) : std::nullopt;
}

MaybeNumber header_percent_by_arithmetic(const Measurement& measurement) {
    const auto& sent = measurement.sender().tally;
    if (sent.frame_payload_bytes.value_or(0) < 1 || !sent.frame_header_bytes) {
        return std::nullopt;
    }
    return results::rounded(calculated_header_percent(static_cast<double>(measurement.transfer.size_bytes),
                                                      *sent.frame_payload_bytes,
                                                      *sent.frame_header_bytes + measurement.link_header_bytes));
}

/// Nothing where the counters saw less than the payload: they lag, or the traffic went another way.
MaybeNumber header_percent_by_counters(const Outcome& client) {
    const auto payload_bytes = static_cast<double>(client.tally.payload_bytes);
    const auto wire_bytes = client.usage.wire_bytes.value_or(0);
    return wire_bytes > payload_bytes ? MaybeNumber(results::rounded(100 * (1 - payload_bytes / wire_bytes)))
                                      : std::nullopt;
}

/// The costs that can be added up over transfers that ran at the same time.
results::NetCost additive_cost_of(std::span<const Measurement> measurements) {
    results::NetCost cost{
        .sender_cpu_us_per_kib = cpu_us_per_kib(measurements, &Measurement::sender, &Usage::thread_cpu_s),
        .receiver_cpu_us_per_kib = cpu_us_per_kib(measurements, &Measurement::receiver, &Usage::thread_cpu_s),
        .header_percent_calculated = header_percent_by_arithmetic(measurements.front())};
    for (const auto& each : measurements) {
        if (header_percent_by_arithmetic(each) != cost.header_percent_calculated) {
            cost.header_percent_calculated.reset();
        }
        if (each.transfer.kind == Kind::raw) {
            const auto sent = each.sender().tally.frames;
            cost.frames_sent = cost.frames_sent.value_or(0) + sent;
            cost.frames_lost = cost.frames_lost.value_or(0) + sent - each.receiver().tally.frames;
        }
    }
    return cost;
}

/// A rate is not trimmed: a stall is part of what the link delivers.
results::Point sampled_point(const Transfer& transfer, std::span<const double> samples) {
    auto point =
        results::point_from(samples, std::nullopt, transfer.kind == Kind::round_trip ? stats::default_trim : 0);
    point.size_bytes = transfer.size_bytes;
    return point;
}

}  // namespace

void check_accounts(const Measurement& measurement) {
    const auto& sent = measurement.sender().tally;
    const auto& received = measurement.receiver().tally;
    const bool agree = measurement.transfer.kind == Kind::raw
                           ? received.frames <= sent.frames && received.payload_bytes <= sent.payload_bytes
                           : received.payload_bytes == sent.payload_bytes;
    if (!agree || measurement.timed().samples.size() != samples_per_point) {
        throw ProtocolError("its account of the transfer cannot be true");
    }
}

double calculated_header_percent(double message_bytes, double frame_payload_bytes, double frame_header_bytes) {
    const double header_bytes = std::ceil(message_bytes / frame_payload_bytes) * frame_header_bytes;
    return 100 * header_bytes / (header_bytes + message_bytes);
}

results::Point point_of(const Measurement& measurement) {
    auto point = sampled_point(measurement.transfer, measurement.timed().samples);
    point.percentiles = measurement.timed().percentiles;
    const std::span alone(&measurement, 1);
    auto& cost = point.net.emplace(additive_cost_of(alone));
    cost.sender_system_cpu_us_per_kib = cpu_us_per_kib(alone, &Measurement::sender, &Usage::system_cpu_s);
    cost.receiver_system_cpu_us_per_kib = cpu_us_per_kib(alone, &Measurement::receiver, &Usage::system_cpu_s);
    cost.header_percent_measured = header_percent_by_counters(measurement.client);
    cost.sender_dma_share = rounded_if_known(measurement.sender().usage.dma_share);
    cost.receiver_dma_share = rounded_if_known(measurement.receiver().usage.dma_share);
    return point;
}

const Measurement& slowest_of(std::span<const Measurement> measurements) {
    return *std::ranges::max_element(measurements, {},
                                     [](const Measurement& each) { return stats::median(each.timed().samples); });
}

results::Point combined_point_of(std::span<const Measurement> measurements) {
    const auto& transfer = measurements.front().transfer;
    auto cost = additive_cost_of(measurements);
    results::Point point;
    if (transfer.kind == Kind::round_trip) {
        const auto& slowest = slowest_of(measurements).timed();
        point = sampled_point(transfer, slowest.samples);
        point.percentiles = slowest.percentiles;
    } else {
        std::vector<double> sums(samples_per_point);
        for (const auto& each : measurements) {
            std::ranges::transform(sums, each.timed().samples, sums.begin(), std::plus{});
            cost.peers_gbit_per_s.push_back(results::rounded(stats::mean(each.timed().samples)));
        }
        point = sampled_point(transfer, sums);
    }
    point.net = cost;
    return point;
}

}  // namespace slotbench::net
