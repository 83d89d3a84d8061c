#include "slotbench/net/endpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::net {

std::string Endpoint::text() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Endpoint parse_endpoint(std::string_view text, std::uint16_t port_if_none) {
    auto host = text;
    std::string_view rest;
    if (const auto bracket = text.find(']'); text.starts_with('[') && bracket != std::string_view::npos) {
        host = text.substr(1, bracket - 1);
        rest = text.substr(bracket + 1);
    } else if (std::ranges::count(text, ':') == 1) {
        host = text.substr(0, text.find(':'));
        rest = text.substr(host.size());
    }
    const auto port = rest.starts_with(':') ? parse_integer<std::uint16_t>(rest.substr(1)).value_or(0) : 0;
    if (host.empty() || host.find_first_of("[]/ \t\r\n") != std::string_view::npos || (!rest.empty() && port == 0)) {
        throw Error(ExitCode::bad_input, fmt::format("'{}' is no address. Write HOST, HOST:PORT or [IPV6]:PORT, with a "
                                                     "port from 1 to 65535.",
                                                     text));
    }
    return {std::string(host), rest.empty() ? port_if_none : static_cast<std::uint16_t>(port)};
}

}  // namespace slotbench::net
