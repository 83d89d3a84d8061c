#include "slotbench/net/interface.hpp"

// clang-format off
#include <winsock2.h>
#include <ws2tcpip.h>
#include <iphlpapi.h>
// clang-format on

#include <algorithm>
#include <cstring>
#include <span>

#include "slotbench/host/files.hpp"

namespace slotbench::net {
namespace {

std::optional<MIB_IF_ROW2> interface_row(std::uint32_t index) {
    MIB_IF_ROW2 row{};
    row.InterfaceIndex = index;
    return ::GetIfEntry2(&row) == NO_ERROR ? std::optional(row) : std::nullopt;
}

SOCKADDR_INET socket_address_of(const IpAddress& address) {
    SOCKADDR_INET result{};
    if (address.is_v6) {
        result.si_family = AF_INET6;
        result.Ipv6.sin6_scope_id = address.scope;
        std::memcpy(&result.Ipv6.sin6_addr, address.bytes.data(), sizeof result.Ipv6.sin6_addr);
    } else {
        result.si_family = AF_INET;
        std::memcpy(&result.Ipv4.sin_addr, address.bytes.data(), sizeof result.Ipv4.sin_addr);
    }
    return result;
}

std::optional<MIB_IF_ROW2> loopback_row() {
    MIB_IF_TABLE2* table = nullptr;
    if (::GetIfTable2(&table) != NO_ERROR) {
        return std::nullopt;
    }
    const std::span rows(&table->Table[0], table->NumEntries);
    const auto found = std::ranges::find(rows, IFTYPE{IF_TYPE_SOFTWARE_LOOPBACK}, &MIB_IF_ROW2::Type);
    const auto row = found == rows.end() ? std::nullopt : std::optional(*found);
    ::FreeMibTable(table);
    return row;
}

std::optional<MIB_IF_ROW2> routed_row(const IpAddress& remote) {
    auto destination = socket_address_of(remote);
    DWORD index = 0;
    const bool found = ::GetBestInterfaceEx(reinterpret_cast<sockaddr*>(&destination), &index) == NO_ERROR;
    return found ? interface_row(index) : std::nullopt;
}

}  // namespace

std::optional<Interface> interface_between(const IpAddress& local, const IpAddress& remote) {
    // The routing table may name a network card for traffic that never leaves the machine.
    const bool stays_here = local.bytes == remote.bytes || (!remote.is_v6 && remote.bytes.front() == 127);
    const auto row = stays_here ? loopback_row() : routed_row(remote);
    if (!row) {
        return std::nullopt;
    }
    Interface found{.index = row->InterfaceIndex,
                    .name = host::path_text(row->Alias),
                    .driver = host::path_text(row->Description),
                    .mtu = row->Mtu,
                    .is_loopback = row->Type == IF_TYPE_SOFTWARE_LOOPBACK};
    if (row->PhysicalAddressLength == sizeof(MacAddress)) {
        std::memcpy(found.mac.emplace().data(), row->PhysicalAddress, sizeof(MacAddress));
    }
    return found;
}

std::optional<ByteCounters> read_byte_counters(const Interface& network_interface) {
    const auto row = interface_row(network_interface.index);
    return row ? std::optional(ByteCounters{.sent = row->OutOctets, .received = row->InOctets}) : std::nullopt;
}

}  // namespace slotbench::net
