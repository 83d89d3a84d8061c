#include "vulkan/driver.hpp"

namespace slotbench::gpu {

std::shared_ptr<Driver> open_driver(Api api) {
    if (api != Api::vulkan) {
        throw Error(ExitCode::no_device, "this build of slotbench reaches GPUs through Vulkan alone.");
    }
    return vulkan::open_driver();
}

}  // namespace slotbench::gpu
