#include "slotbench/suite/machine.hpp"

#include <algorithm>
#include <future>

#include "slotbench/host/machine.hpp"

namespace slotbench::suite {

const results::PciDevice* Machine::on_pci(const results::Device& device) const {
    if (const auto* found = tree.find(device.address.value_or(""))) {
        return found;
    }
    const auto has_id = [&](const results::PciDevice& each) { return each.id == device.id; };
    return std::ranges::count_if(tree.devices, has_id) == 1 ? &*std::ranges::find_if(tree.devices, has_id) : nullptr;
}

std::string Machine::wsl_remark() const {
    return std::ranges::count(tree.devices, "1414:008e", &results::PciDevice::id) == 0
               ? ""
               : "This is WSL, which hides the card and its slot: use slotbench's Windows build.";
}

Machine read_machine(const std::optional<host::Path>& sysfs, std::optional<gpu::Api> api) {
    const std::shared_ptr bus = host::open_pci_bus(sysfs);
    Machine machine{bus, bus->list(), host::describe_platform(sysfs), host::numa_nodes(sysfs), sysfs.has_value()};
    machine.api = api;
    machine.platform.host_name = host::host_name();
    // NVML starts while the GPU's driver does.
    const auto monitors = sysfs ? std::future<void>() : std::async(std::launch::async, host::prepare_gpu_monitors);
    try {
        machine.devices = gpu::find_devices(api, machine.tree, &machine.why_no_cuda);
    } catch (const Error& error) {
        const auto wsl = machine.wsl_remark();
        machine.why_no_devices = wsl.empty() ? error : Error(error.code(), "no driver offers a GPU. " + wsl);
    }
    for (auto& device : machine.devices) {
        if (!device.gpu_uuid.empty()) {
            device.uuid = "GPU-" + device.gpu_uuid;
        }
    }
    number_cards(machine);
    return machine;
}

}  // namespace slotbench::suite
