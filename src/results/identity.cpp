#include "slotbench/results/machine_check.hpp"

namespace slotbench::results {

Result without_identity(Result result) {
    result.platform.host_name.reset();
    if (result.device) {
        result.device->uuid.reset();
    }
    return result;
}

MachineCheck without_identity(MachineCheck check) {
    check.platform.host_name.reset();
    for (auto& gpu : check.gpus) {
        gpu.uuid.reset();
        if (gpu.result) {
            gpu.result = without_identity(std::move(*gpu.result));
        }
    }
    return check;
}

}  // namespace slotbench::results
