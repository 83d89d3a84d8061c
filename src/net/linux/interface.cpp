#include "slotbench/net/interface.hpp"

#include <linux/ethtool.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cstring>
#include <fstream>
#include <span>
#include <sstream>
#include <vector>

#include "descriptor.hpp"
#include "slotbench/base/text.hpp"

// Nothing here reads sysfs, which shows the network namespace that mounted it and not always ours.

namespace slotbench::net {
namespace {

void append_route_attribute(std::vector<unsigned char>& request, unsigned short type, const void* value,
                            std::size_t size) {
    const rtattr attribute{static_cast<unsigned short>(RTA_LENGTH(size)), type};
    const auto at = request.size();
    request.resize(at + RTA_SPACE(size));
    std::memcpy(&request[at], &attribute, sizeof attribute);
    std::memcpy(&request[at + RTA_LENGTH(0)], value, size);
}

std::vector<unsigned char> route_request(const IpAddress& local, const IpAddress& remote) {
    const std::size_t address_bytes = remote.is_v6 ? 16 : 4;
    std::vector<unsigned char> request(NLMSG_SPACE(sizeof(rtmsg)));
    append_route_attribute(request, RTA_DST, remote.bytes.data(), address_bytes);
    append_route_attribute(request, RTA_SRC, local.bytes.data(), address_bytes);
    if (remote.scope != 0) {
        append_route_attribute(request, RTA_OIF, &remote.scope, sizeof remote.scope);
    }
    const nlmsghdr header{static_cast<std::uint32_t>(request.size()), RTM_GETROUTE, NLM_F_REQUEST};
    const auto bits = static_cast<unsigned char>(8 * address_bytes);
    const rtmsg route{static_cast<unsigned char>(remote.is_v6 ? AF_INET6 : AF_INET), bits, bits};
    std::memcpy(request.data(), &header, sizeof header);
    std::memcpy(&request[sizeof header], &route, sizeof route);
    return request;
}

/// The index and the gateway flag, from the kernel's answer.
Interface interface_in_route(std::span<const unsigned char> answer) {
    Interface found;
    rtattr attribute{};
    for (auto at = NLMSG_SPACE(sizeof(rtmsg)); at + sizeof attribute <= answer.size();
         at += RTA_ALIGN(attribute.rta_len)) {
        std::memcpy(&attribute, &answer[at], sizeof attribute);
        if (attribute.rta_len < sizeof attribute || at + attribute.rta_len > answer.size()) {
            break;
        }
        if (attribute.rta_type == RTA_OIF && attribute.rta_len == RTA_LENGTH(sizeof found.index)) {
            std::memcpy(&found.index, &answer[at + RTA_LENGTH(0)], sizeof found.index);
        }
        found.through_gateway |= attribute.rta_type == RTA_GATEWAY || attribute.rta_type == RTA_VIA;
    }
    return found;
}

std::optional<Interface> look_up_route(const IpAddress& local, const IpAddress& remote) {
    const Descriptor socket(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
    const auto request = route_request(local, remote);
    if (!socket || ::send(socket.get(), request.data(), request.size(), 0) < 0) {
        return std::nullopt;
    }
    std::array<unsigned char, 4096> answer{};
    const auto size = ::recv(socket.get(), answer.data(), answer.size(), 0);
    nlmsghdr header{};
    std::memcpy(&header, answer.data(), sizeof header);
    if (size <= 0 || header.nlmsg_type != RTM_NEWROUTE) {
        return std::nullopt;
    }
    return interface_in_route(std::span(answer).first(size));
}

void ask_the_driver(Interface& found) {
    const Descriptor socket(::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    ifreq request{};
    found.name.copy(request.ifr_name, IFNAMSIZ - 1);
    if (::ioctl(socket.get(), SIOCGIFMTU, &request) == 0) {
        found.mtu = request.ifr_mtu;
    }
    if (::ioctl(socket.get(), SIOCGIFHWADDR, &request) == 0) {
        found.is_loopback = request.ifr_hwaddr.sa_family == ARPHRD_LOOPBACK;
        if (found.is_loopback || request.ifr_hwaddr.sa_family == ARPHRD_ETHER) {
            std::memcpy(found.mac.emplace().data(), request.ifr_hwaddr.sa_data, sizeof(MacAddress));
        }
    }
    ethtool_drvinfo info{.cmd = ETHTOOL_GDRVINFO};
    request.ifr_data = reinterpret_cast<char*>(&info);
    if (::ioctl(socket.get(), SIOCETHTOOL, &request) == 0) {
        found.driver = std::string(info.driver, ::strnlen(info.driver, sizeof info.driver));
        found.bus_address = std::string(info.bus_info, ::strnlen(info.bus_info, sizeof info.bus_info));
    } else if (found.is_loopback) {
        found.driver = "loopback";
    }
}

}  // namespace

std::optional<Interface> interface_between(const IpAddress& local, const IpAddress& remote) {
    auto found = look_up_route(local, remote);
    std::array<char, IF_NAMESIZE> name{};
    if (!found || ::if_indextoname(found->index, name.data()) == nullptr) {
        return std::nullopt;
    }
    found->name = name.data();
    ask_the_driver(*found);
    return found;
}

std::optional<ByteCounters> read_byte_counters(const Interface& network_interface) {
    std::ifstream file("/proc/self/net/dev");
    for (std::string line; std::getline(file, line);) {
        const auto colon = line.find(':');
        if (colon == std::string::npos || trim(std::string_view(line).substr(0, colon)) != network_interface.name) {
            continue;
        }
        std::istringstream text(line.substr(colon + 1));
        std::array<std::uint64_t, 9> columns{};  // eight about receiving, then the bytes sent
        for (auto& column : columns) {
            text >> column;
        }
        if (text) {
            return ByteCounters{.sent = columns.back(), .received = columns.front()};
        }
    }
    return std::nullopt;
}

}  // namespace slotbench::net
