// The kernels of shaders/, run on the CPU one thread at a time.
#include <chrono>
#include <map>

#include "cuda_entries.h"
#include "stand_in.hpp"

namespace slotbench::kernels {

using shared::uint;

std::function<void()> run_waiting_threads;

/// Runs the workgroup's threads that have not begun. So thread 0 is the first to reach the first barrier and the last
/// to pass any, which is all that the kernels rely on.
void barrier() {
    run_waiting_threads();
}

void atomicAdd(volatile uint& word, uint value) {
    word = word + value;
}

void atomicOr(volatile uint& word, uint value) {
    word = word | value;
}

uint shader_clock() {
    return static_cast<uint>(std::chrono::steady_clock::now().time_since_epoch().count());
}

template <class Type, int line = 0>
Type& workgroup_variable() {
    static Type variable;
    return variable;
}

}  // namespace slotbench::kernels

#include "as_cpp.h"

namespace stand_in {
namespace {

template <class Kernel, unsigned variant>
void run_kernel(const void* arguments, const std::array<void*, 4>& buffers, unsigned workgroups) {
    for (unsigned workgroup = 0; workgroup < workgroups; ++workgroup) {
        unsigned thread = 0;
        slotbench::kernels::run_waiting_threads = [&] {
            while (thread < slotbench::shared::workgroup_size) {
                Kernel{{arguments, {buffers[0], buffers[1], buffers[2], buffers[3]}, variant, {workgroup}, thread++}}
                    .main();
            }
        };
        slotbench::kernels::run_waiting_threads();
    }
}

}  // namespace

const CpuKernel& cpu_kernel(const std::string& name) {
    using namespace slotbench;
#define CPU_ENTRY(Kernel, variant) \
    {#Kernel "_" #variant, {sizeof(kernels::Kernel::Arguments), run_kernel<kernels::Kernel, variant>}},
    static const std::map<std::string, CpuKernel> by_name{SLOTBENCH_CUDA_ENTRIES(CPU_ENTRY)};
    return by_name.at(name);
}

}  // namespace stand_in
