#include "cuda/driver.hpp"
#include "vulkan/driver.hpp"

namespace slotbench::gpu {

std::shared_ptr<Driver> open_driver(Api api) {
    return api == Api::cuda ? cuda::open_driver() : vulkan::open_driver();
}

}  // namespace slotbench::gpu
