// The stand-in driver takes its settings from the environment, at each use:
//   STAND_IN_GPUS          the PCI addresses of its GPUs, with commas between; none by default
//   STAND_IN_COMPUTE_MODE  their compute mode, as a number
//   STAND_IN_ROOMY         if set, they have 1 GiB each, enough for buffers of the usual size
//   STAND_IN_NO_PEERS      if set, they cannot reach each other
//   STAND_IN_FAILS         a call that returns STAND_IN_STATUS (999 by default), the STAND_IN_AT-th time (or always)
//   STAND_IN_DROPS, STAND_IN_CORRUPTS, STAND_IN_HANGS   a kernel, such as Chase_1, or "copy"
// It reports on stderr, in the lines that tests/cli/posing.py reads.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "gpu/cuda/driver_api.hpp"

namespace stand_in {

using slotbench::gpu::cuda::Status;

std::string setting(const char* name);

/// Counts the call, and gives the status with which it is to fail.
Status fate_of(const std::string& call);

/// Whether the setting names this work.
bool strikes(const char* fault, const std::string& work);

/// Ends the process if slotbench has broken a rule of the API, or made a call that would hang on a real driver.
void require(bool rule_holds, const char* rule);

struct CpuKernel {
    std::size_t argument_bytes;
    void (*run)(const void* arguments, const std::array<void*, 4>& buffers, unsigned workgroups);
};

/// By its name in the PTX.
const CpuKernel& cpu_kernel(const std::string& name);

}  // namespace stand_in
