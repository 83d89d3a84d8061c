#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/clocks.hpp"
#include "slotbench/net/control_message.hpp"
#include "slotbench/results/point.hpp"

namespace slotbench::net {

using host::Seconds;

inline constexpr std::uint64_t max_message_bytes = 4 * MiB;
inline constexpr Seconds min_duration{0.01};
inline constexpr Seconds max_duration{60};
inline constexpr std::size_t samples_per_point = 20;

enum class Kind { stream, round_trip, raw };
inline constexpr std::array<std::string_view, 3> benchmark_of_kind{"net-stream", "net-round-trip", "net-raw"};

/// One point, as the client asks it of the server.
struct Transfer {
    Kind kind = Kind::stream;
    std::uint64_t size_bytes = 1;
    Seconds duration = min_duration;
    std::uint64_t seed = 0;
    bool reverse = false;
    bool no_delay = false;
    /// Other peers are measured at the same time, so the load must outlast their timing too.
    bool together = false;
    /// With `together`: when all began, on this end's steady clock. LinkEnd fills it in.
    std::optional<Seconds> common_start;

    /// The untimed traffic before the samples, and after them where `together` is set.
    [[nodiscard]] Seconds warm_up() const { return std::min(duration / 4, Seconds(1)); }

    bool operator==(const Transfer&) const = default;
};

/// What one end counted. The samples are the receiver's, or in a round trip the asker's.
struct Tally {
    std::uint64_t payload_bytes = 0;  ///< one way, warm-up included
    std::uint64_t frames = 0;
    std::vector<double> samples;
    std::optional<results::Percentiles> percentiles;
    std::vector<results::Bin> histogram;
    /// The most payload in a frame that this end sends, and the headers above the link layer that go with it.
    std::optional<double> frame_payload_bytes;
    std::optional<double> frame_header_bytes;
};

/// What one end spent on a transfer, from its first byte to its last.
struct Usage {
    std::optional<double> thread_cpu_s;
    std::optional<double> system_cpu_s;
    std::optional<double> wire_bytes;  ///< in the payload's direction
    std::optional<double> dma_share;
};

struct Outcome {
    Tally tally;
    Usage usage;
};

ControlMessage message_of(const Transfer& transfer);
ControlMessage message_of(const Outcome& outcome);

/// These throw ProtocolError, also for a size or a duration over the limit.
Transfer transfer_from(const ControlMessage& message);
Outcome outcome_from(const ControlMessage& message);

}  // namespace slotbench::net
