// One list of the GPUs, whichever APIs see them.
#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu {
namespace {

std::vector<DeviceInfo> devices_of(Api api, const results::PciTree& tree) {
    const auto driver = open_driver(api);
    auto devices = driver->devices();
    for (std::size_t index = 0; index < devices.size(); ++index) {
        auto& device = devices[index];
        device.index = device.index_in_driver = index;
        device.owner = driver;
        if (const auto* on_pci = tree.find(device.address.value_or("")); on_pci != nullptr && !device.id) {
            device.id = on_pci->id;  // CUDA does not tell it
        }
    }
    return devices;
}

/// Starting CUDA takes a tenth of a second, a third of a quick run, so it is not asked where it can add nothing.
bool cuda_may_add_to(const std::vector<DeviceInfo>& devices, const results::PciTree& tree) {
    const auto on_pci = std::ranges::count_if(tree.devices, [](const auto& each) {
        return each.id.starts_with("10de:") && each.pci_class.starts_with("03");
    });
    const auto seen =
        std::ranges::count_if(devices, [](const auto& each) { return each.id.value_or("").starts_with("10de:"); });
    return seen == 0 || seen < on_pci;  // WSL shows no card on PCI
}

bool is_same_card(const DeviceInfo& one, const DeviceInfo& other) {
    return (one.address && one.address == other.address) || (!one.gpu_uuid.empty() && one.gpu_uuid == other.gpu_uuid);
}

}  // namespace

std::vector<DeviceInfo> find_devices(std::optional<Api> api, const results::PciTree& tree, std::string* why_no_cuda) {
    const auto try_api = [&](Api tried, std::string& why_not) {
        try {
            return devices_of(tried, tree);
        } catch (const Error& error) {
            why_not = error.what();
            return std::vector<DeviceInfo>{};
        }
    };
    std::string vulkan_error;
    std::string cuda_error;
    auto devices = api != Api::cuda ? try_api(Api::vulkan, vulkan_error) : std::vector<DeviceInfo>{};
    if (api != Api::vulkan && cuda_may_add_to(devices, tree)) {
        for (auto& device : try_api(Api::cuda, cuda_error)) {
            if (std::ranges::none_of(devices, [&](const auto& listed) { return is_same_card(listed, device); })) {
                device.index = devices.size();
                devices.push_back(std::move(device));
            }
        }
    }
    if (why_no_cuda != nullptr) {
        *why_no_cuda = cuda_error;
    }
    if (devices.empty()) {
        throw Error(ExitCode::no_device, std::string(trim(vulkan_error + " " + cuda_error)));
    }
    return devices;
}

}  // namespace slotbench::gpu
