#include "slotbench/net/interface_device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "slotbench/base/text.hpp"

namespace slotbench::net {
namespace {

/// The mounted sysfs may be that of another network namespace, where the same name means another interface.
bool sysfs_shows(const host::Path& folder, const Interface& network_interface) {
    const auto& mac = network_interface.mac;
    return host::read_attribute(folder / "ifindex") == std::to_string(network_interface.index) &&
           (!mac || host::read_attribute(folder / "address") == fmt::format("{:02x}", fmt::join(*mac, ":")));
}

/// An NTB device is named after the PCI function above it, so it is the subsystem that tells them apart.
InterfaceDevice device_above(const host::Path& interface_folder) {
    InterfaceDevice device;
    std::error_code error;
    for (auto folder = std::filesystem::canonical(interface_folder, error); folder.has_relative_path();
         folder = folder.parent_path()) {
        const auto subsystem = std::filesystem::read_symlink(folder / "subsystem", error).filename();
        if (subsystem == "pci") {
            device.pci_address = host::path_text(folder.filename());
            break;
        }
        device.is_ntb |= subsystem == "ntb" || subsystem == "ntb_transport";
    }
    return device;
}

}  // namespace

InterfaceDevice device_behind(const Interface& network_interface, const SysfsStandIn& stand_in) {
    const auto sysfs = sysfs_root(stand_in);
    const auto folder = sysfs / "class/net" / host::path_from(network_interface.name);
    auto device = stand_in || sysfs_shows(folder, network_interface) ? device_above(folder) : InterfaceDevice{};
    device.is_ntb |= network_interface.driver == "ntb_netdev";
    std::error_code ignored;
    if (const auto bus_address = network_interface.bus_address.value_or("");
        !device.pci_address && !bus_address.empty() &&
        std::filesystem::exists(sysfs / "bus/pci/devices" / host::path_from(bus_address), ignored)) {
        device.pci_address = bus_address;  // early kernels gave the interface no parent
    }
    return device;
}

results::NtbTransport read_ntb_transport(const SysfsStandIn& stand_in) {
    const auto folder = sysfs_root(stand_in) / "module/ntb_transport/parameters";
    const auto number = [&](const char* name) {
        return parse_integer<std::uint64_t>(host::read_attribute(folder / name).value_or(""));
    };
    const auto flag = [&](const char* name) {
        const auto text = host::read_attribute(folder / name);
        return text ? std::optional(text == "Y" || text == "1") : std::nullopt;
    };
    return {.use_dma = flag("use_dma"),
            .use_msi = flag("use_msi"),
            .copy_bytes = number("copy_bytes"),
            .transport_mtu = number("transport_mtu"),
            .max_mw_size = number("max_mw_size"),
            .max_num_clients = number("max_num_clients")};
}

std::optional<QueueCounters> parse_queue_stats(std::string_view text) {
    std::map<std::string_view, std::optional<std::uint64_t>> values;
    for (const auto line : split(text, '\n')) {
        if (const auto dash = line.find('-'); dash != std::string_view::npos) {
            values[trim(line.substr(0, dash))] = parse_integer<std::uint64_t>(trim(line.substr(dash + 1)));
        }
    }
    const auto tx_dma = values["tx_async"], tx_cpu = values["tx_memcpy"];
    // Linux adds two to rx_async for each frame, in ntb_async_rx and in ntb_async_rx_submit; early versions add one.
    const auto rx_all = values["rx_pkts"], rx_cpu = values["rx_memcpy"];
    if (!tx_dma || !tx_cpu || !rx_all || !rx_cpu) {
        return std::nullopt;
    }
    // The counters move while they are printed, so the difference can be off by a frame or two either way.
    const auto rx_dma = values["rx_async"] == 0U ? 0 : *rx_all - std::min(*rx_all, *rx_cpu);
    return QueueCounters{{*tx_dma, *tx_cpu}, {rx_dma, *rx_cpu}};
}

std::optional<QueueCounters> read_queue_counters(const std::string& pci_address, const SysfsStandIn& stand_in) {
    std::optional<QueueCounters> sum;
    std::error_code error;
    const auto folder = sysfs_root(stand_in) / "kernel/debug/ntb_transport" / host::path_from(pci_address);
    for (const auto& queue : std::filesystem::directory_iterator(folder, error)) {
        if (const auto counters = parse_queue_stats(host::read_attribute(queue.path() / "stats").value_or(""))) {
            const auto [sent, received] = sum.value_or(QueueCounters{});
            sum = {{sent.by_dma + counters->sent.by_dma, sent.by_cpu + counters->sent.by_cpu},
                   {received.by_dma + counters->received.by_dma, received.by_cpu + counters->received.by_cpu}};
        }
    }
    return sum;
}

std::optional<double> dma_share_between(const FrameMoves& before, const FrameMoves& after) {
    if (after.by_dma < before.by_dma || after.by_cpu < before.by_cpu) {
        return std::nullopt;
    }
    const auto by_dma = static_cast<double>(after.by_dma - before.by_dma);
    const auto all = by_dma + static_cast<double>(after.by_cpu - before.by_cpu);
    return all > 0 ? std::optional(by_dma / all) : std::nullopt;
}

}  // namespace slotbench::net
