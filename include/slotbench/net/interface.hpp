#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace slotbench::net {

struct IpAddress {
    bool is_v6 = false;
    std::array<unsigned char, 16> bytes{};  ///< IPv4 uses the first four
    std::uint32_t scope = 0;
};

using MacAddress = std::array<unsigned char, 6>;

struct Interface {
    std::uint32_t index = 0;
    std::string name;
    std::optional<std::string> driver;
    std::optional<std::string> bus_address;  ///< as the driver gives it
    std::optional<std::uint32_t> mtu;
    std::optional<MacAddress> mac;  ///< nothing unless it carries Ethernet frames
    bool is_loopback = false;
    bool through_gateway = false;
};

/// The interface by which the system routes packets from `local` to `remote`.
std::optional<Interface> interface_between(const IpAddress& local, const IpAddress& remote);

struct ByteCounters {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
};

std::optional<ByteCounters> read_byte_counters(const Interface& network_interface);

}  // namespace slotbench::net
