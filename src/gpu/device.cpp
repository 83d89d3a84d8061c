#include "slotbench/gpu/device.hpp"

namespace slotbench::gpu {

std::vector<Queue*> Device::all_queues() {
    auto queues = copy_queues();
    queues.push_back(&compute());
    return queues;
}

}  // namespace slotbench::gpu
