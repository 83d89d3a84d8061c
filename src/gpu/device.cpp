#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu {

std::vector<Queue*> Device::all_queues() {
    auto queues = copy_queues();
    queues.push_back(&compute());
    return queues;
}

std::vector<DeviceInfo> find_devices(std::optional<Api> api) {
    const auto driver = open_driver(api.value_or(Api::vulkan));
    auto devices = driver->devices();
    for (std::size_t index = 0; index < devices.size(); ++index) {
        devices[index].index = devices[index].index_in_driver = index;
        devices[index].owner = driver;
    }
    return devices;
}

}  // namespace slotbench::gpu
