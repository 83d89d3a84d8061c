#pragma once

#include "slotbench/gpu/clock.hpp"
#include "slotbench/host/gpu_monitor.hpp"
#include "slotbench/results/activity.hpp"

namespace slotbench::suite {

/// Call it before the GPU is given any work. It takes up to a second on a GPU that seems busy.
results::OtherUse read_other_use(const host::GpuMonitor& monitor, gpu::Clock& clock);

/// Adds the processes that hold the GPU now.
void note_other_processes(const host::GpuMonitor& monitor, results::OtherUse& use);

}  // namespace slotbench::suite
