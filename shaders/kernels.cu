// The kernels for CUDA. Clang compiles this to PTX with no toolkit and no system header.
#pragma clang force_cuda_host_device begin

#include "cuda_entries.h"

namespace slotbench::kernels {

using shared::uint;

inline void barrier() {
    __nvvm_bar_sync(0);
}

inline void atomicAdd(volatile uint& word, uint value) {
    __atomic_fetch_add(const_cast<uint*>(&word), value, __ATOMIC_RELAXED);
}

inline void atomicOr(volatile uint& word, uint value) {
    __atomic_fetch_or(const_cast<uint*>(&word), value, __ATOMIC_RELAXED);
}

/// The cycles of this multiprocessor. The 32-bit register is the slower one to read on newer GPUs.
inline uint shader_clock() {
    unsigned long long cycles;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
    return static_cast<uint>(cycles);
}

inline unsigned long long now_ns() {
    unsigned long long ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

template <class Type, int line = 0>
Type& workgroup_variable() {
    static __attribute__((shared)) Type variable;
    return variable;
}

}  // namespace slotbench::kernels

#include "as_cpp.h"

#pragma clang force_cuda_host_device end

using namespace slotbench::kernels;

// The pointers are not __restrict, with which some versions of clang would choose another kind of load.
#define DEFINE_ENTRY(Kernel, variant)                                                                   \
    extern "C" __attribute__((global, flatten, launch_bounds(workgroup_size))) void Kernel##_##variant( \
        Kernel::Arguments arguments, void* a, void* b, void* c, void* d) {                              \
        const uint workgroup = __nvvm_read_ptx_sreg_ctaid_x();                                          \
        const uint thread = __nvvm_read_ptx_sreg_tid_x();                                               \
        Kernel{{&arguments, {a, b, c, d}, variant, {workgroup}, thread}}.main();                        \
    }

SLOTBENCH_CUDA_ENTRIES(DEFINE_ENTRY)

extern "C" __attribute__((global)) void wait_at_gate(volatile Gate* gate) {
    // The clock is read before the gate, so that a pause for another process cannot pass for a gate that stayed shut.
    const auto start_ns = now_ns();
    for (bool late = false; !late;) {
        late = now_ns() - start_ns > gate_patience_ns;
        if (gate->open != 0) {
            return;
        }
    }
    gate->gave_up = 1;
}
