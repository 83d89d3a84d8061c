#include "slotbench/topology/links.hpp"

#include <algorithm>

namespace slotbench::topology {
namespace {

template <class T>
std::optional<T> first_known(const std::optional<T>& preferred, const std::optional<T>& fallback) {
    return preferred ? preferred : fallback;
}

/// With one end unreadable, a link that runs at the other's limit still shows what both allow.
template <class T>
std::optional<T> common_limit(const std::optional<T>& port, const std::optional<T>& device,
                              const std::optional<T>& now) {
    if (port && device) {
        return std::min(*port, *device);
    }
    return first_known(port, device) == now ? now : std::nullopt;
}

}  // namespace

results::LinkState Link::allowed() const {
    return {first_known(best.speed_gts, now.speed_gts), first_known(best.width, now.width)};
}

results::LinkState Link::when_busy() const {
    const bool dozing = idles_narrow && now.speed_gts < allowed().speed_gts;
    return {allowed().speed_gts, dozing ? allowed().width : first_known(now.width, best.width)};
}

Link link_between(const results::PciDevice* port, const results::PciDevice& device) {
    const auto port_now = port != nullptr ? port->link : results::LinkState{};
    const auto port_max = port != nullptr ? port->max_link : results::LinkState{};
    Link link{.address = device.address, .device_max = device.max_link, .idles_narrow = device.id.starts_with("1002")};
    link.now = {first_known(device.link.speed_gts, port_now.speed_gts), first_known(device.link.width, port_now.width)};
    link.best = {common_limit(port_max.speed_gts, device.max_link.speed_gts, link.now.speed_gts),
                 common_limit(port_max.width, device.max_link.width, link.now.width)};
    // Both ends of the X570's uplink claim eight lanes, and nearly every board wires four.
    if (device.id == "1022:57ad" && link.best.width > 4U) {
        link.best.width = std::max(link.now.width.value_or(4), 4U);
    }
    return link;
}

}  // namespace slotbench::topology
