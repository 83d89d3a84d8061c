#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "slotbench/host/clocks.hpp"

// What the host-to-host benchmarks ask of the operating system, apart from sockets and interfaces.

namespace slotbench::net {

/// From the system's secure generator. Throws Error(failed).
void fill_randomly(std::span<std::byte> bytes);

template <class Plain>
Plain random_value() {
    Plain value{};
    fill_randomly(std::as_writable_bytes(std::span(&value, 1)));
    return value;
}

/// Throws Error(failed).
std::array<unsigned char, 20> hmac_sha1(std::string_view key, std::string_view text);

/// The time that all CPUs together have been busy, interrupts included. It moves in steps of about 10 ms.
std::optional<host::Seconds> system_busy_time();

/// A text that two processes share only if the same running kernel is under both.
std::optional<std::string> boot_identity();

struct TcpFacts {
    std::optional<std::uint32_t> segment_bytes;  ///< the most payload in a segment sent
    std::uint32_t option_bytes = 0;              ///< in every segment
    std::string congestion_control;
};

TcpFacts tcp_facts_of(std::uintptr_t native_socket);

}  // namespace slotbench::net
