#include "slotbench/host/pci.hpp"

#include <fmt/format.h>

#include "slotbench/base/error.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {

std::unique_ptr<PciBus> open_pci_bus(const std::optional<Path>& sysfs) {
    if (!sysfs) {
        return native_pci_bus();
    }
    if (std::error_code error; !std::filesystem::is_directory(*sysfs, error)) {
        throw Error(ExitCode::bad_input,
                    fmt::format("cannot read --sysfs {}: {}. Name a folder laid out like /sys, with bus/pci/devices.",
                                path_text(*sysfs), error ? error.message() : "it is not a folder"));
    }
    return sysfs_pci_bus(*sysfs, false);
}

results::PciTree read_pci_tree(const std::optional<Path>& sysfs) {
    const auto bus = open_pci_bus(sysfs);
    auto tree = bus->list();
    for (auto& device : tree.devices) {
        bus->read_links(device);
    }
    return tree;
}

}  // namespace slotbench::host
