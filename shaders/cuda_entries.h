// What the PTX offers. It compiles as CUDA and as C++.
#pragma once

#include "shared.h"

// ENTRY(kernel, variant) stands for the function `kernel_variant`. It takes the kernel's arguments, and then four
// pointers to buffers.
// clang-format off
#define SLOTBENCH_CUDA_ENTRIES(ENTRY) \
    ENTRY(Chase, 0) ENTRY(Chase, 1) \
    ENTRY(Copy, 0) \
    ENTRY(Loaded, 0) ENTRY(Loaded, 1) \
    ENTRY(Pattern, 0) ENTRY(Pattern, 1) \
    ENTRY(Read, 0) \
    ENTRY(Tail, 0) ENTRY(Tail, 1) \
    ENTRY(WriteChain, 0)
// clang-format on

namespace slotbench::shared {

/// The function `wait_at_gate` takes a pointer to this, in host memory. It ends once the gate is open.
struct Gate {
    uint open;
    uint gave_up;
};

/// Shorter than the two seconds after which Windows resets a GPU that does not answer.
const uint gate_patience_ns = 1'000'000'000U;

}  // namespace slotbench::shared
