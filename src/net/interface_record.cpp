#include "slotbench/net/interface_device.hpp"

#include "slotbench/base/text.hpp"
#include "slotbench/host/pci.hpp"
#include "slotbench/topology/classify.hpp"

namespace slotbench::net {

std::string publishable_name(const std::string& interface_name) {
    const bool holds_address = interface_name.size() == 15 && interface_name[2] == 'x' &&
                               parse_integer<std::uint64_t>(std::string_view(interface_name).substr(3), 16);
    return holds_address ? interface_name.substr(0, 3) : interface_name;
}

void add_pci_path(results::NetInterface& record, const std::string& pci_address, const SysfsStandIn& sysfs) {
    const auto bus = host::open_pci_bus(sysfs);
    auto placement = topology::classify(bus->list(), pci_address);
    if (placement.path.empty()) {
        return;
    }
    results::PciTree path{.devices = std::move(placement.path)};
    for (auto& device : path.devices) {
        bus->read_links(device);
    }
    host::name_pci_devices(path);
    record.pci_path = std::move(path.devices);
    record.attachment = results::name_of(placement.attachment);
}

results::NetInterface record_of(const Interface& network_interface, const InterfaceDevice& device,
                                const SysfsStandIn& sysfs) {
    results::NetInterface record{.name = publishable_name(network_interface.name),
                                 .driver = network_interface.driver,
                                 .mtu = network_interface.mtu};
    if (device.pci_address) {
        add_pci_path(record, *device.pci_address, sysfs);
    }
    if (device.is_ntb) {
        record.ntb = read_ntb_transport(sysfs);
    }
    return record;
}

}  // namespace slotbench::net
