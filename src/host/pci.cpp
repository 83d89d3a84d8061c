#include <fmt/format.h>

#include <map>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::host {
namespace {

std::string read_pci_ids() {
    std::vector<std::string> places{"/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids", "/usr/share/pci.ids"};
    if (const auto chosen = environment_variable("SLOTBENCH_PCI_IDS")) {
        places = {*chosen};
    }
    for (const auto& place : places) {
        if (std::error_code error; std::filesystem::is_regular_file(path_from(place), error)) {
            try {
                return read_file(path_from(place), 64 * MiB);
            } catch (const Error&) {
                continue;  // names are a nicety
            }
        }
    }
    return {};
}

}  // namespace

std::unique_ptr<PciBus> open_pci_bus(const std::optional<Path>& sysfs) {
    if (!sysfs) {
        return native_pci_bus();
    }
    if (std::error_code error; !std::filesystem::is_directory(*sysfs, error)) {
        throw Error(ExitCode::bad_input,
                    fmt::format("cannot read --sysfs {}: {}. Name a folder laid out like /sys, with bus/pci/devices.",
                                path_text(*sysfs), error ? error.message() : "it is not a folder"));
    }
    return sysfs_pci_bus(sysfs);
}

results::PciTree read_pci_tree(const std::optional<Path>& sysfs) {
    const auto bus = open_pci_bus(sysfs);
    auto tree = bus->list();
    for (auto& device : tree.devices) {
        if (bus->is_asleep(device.address)) {
            device.asleep = true;
        } else {
            bus->read_links(device);
        }
    }
    return tree;
}

void name_pci_devices(results::PciTree& tree) {
    // The keys are "vendor" and "vendor:device".
    std::map<std::string, std::string, std::less<>> names;
    for (const auto& device : tree.devices) {
        names[device.id.substr(0, 4)];
        names[device.id];
    }
    // A line is "VVVV  vendor", or a tab and "DDDD  device" for the vendor above.
    const auto text = read_pci_ids();
    auto vendor = names.end();
    for (const auto line : split(text, '\n')) {
        if (line.size() < 7 || line.front() == '#') {
            continue;
        }
        if (line.front() != '\t') {
            vendor = names.find(line.substr(0, 4));
            if (vendor != names.end()) {
                vendor->second = trim(line.substr(4));
            }
        } else if (vendor != names.end()) {
            if (const auto device = names.find(vendor->first + ":" + std::string(line.substr(1, 4)));
                device != names.end()) {
                device->second = trim(line.substr(5));
            }
        }
    }
    for (auto& device : tree.devices) {
        const auto& maker = names[device.id.substr(0, 4)];
        const auto& model = names[device.id];
        if (!maker.empty() && (!model.empty() || !device.name)) {
            device.name = fmt::format("{} {}", maker, model.empty() ? "device" : model);
        }
    }
}

}  // namespace slotbench::host
