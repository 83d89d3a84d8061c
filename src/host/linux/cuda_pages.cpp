// The calls and numbers are those of the CUDA Driver API's virtual memory management.
#include "slotbench/host/cuda_pages.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::host {
namespace {

constexpr int cuda_file_descriptor = 1;

struct CudaAllocationRequest {
    int kind = 1;  // pinned
    int export_as = cuda_file_descriptor;
    int location = 3;  // a NUMA node of the host
    int numa_node = 0;
    void* windows_attributes = nullptr;
    std::uint64_t flags = 0;
};

template <class... Arguments>
void call_cuda(const char* name, Arguments... arguments) {
    static void* const library = ::dlopen("libcuda.so.1", RTLD_NOW);  // never closed, since it starts threads
    void* const function = library == nullptr ? nullptr : ::dlsym(library, name);
    if (function == nullptr) {
        throw Unsupported(library == nullptr ? "NVIDIA's libcuda.so.1 is not installed"
                                             : fmt::format("libcuda.so.1 has no {}", name));
    }
    if (const int error = reinterpret_cast<int (*)(Arguments...)>(function)(arguments...); error != 0) {
        throw Unsupported(fmt::format("{} failed with CUDA error {}", name, error));
    }
}

int node_of_this_cpu() {
    unsigned node = 0;
    ::getcpu(nullptr, &node);
    return static_cast<int>(node);
}

}  // namespace

CudaPages::CudaPages(std::uint64_t least_bytes, std::optional<int> numa_node)
    : numa_node_(numa_node.value_or(node_of_this_cpu())) {
    const CudaAllocationRequest request{.numa_node = numa_node_};
    call_cuda("cuInit", 0U);
    std::size_t granule_bytes = 0;
    call_cuda("cuMemGetAllocationGranularity", &granule_bytes, &request, 0);
    size_bytes_ = divide_up(least_bytes, granule_bytes) * granule_bytes;
    std::uint64_t allocation = 0;
    call_cuda("cuMemCreate", &allocation, size_bytes_, &request, 0ULL);
    try {
        call_cuda("cuMemExportToShareableHandle", &descriptor_, allocation, cuda_file_descriptor, 0ULL);
    } catch (const Unsupported&) {
        call_cuda("cuMemRelease", allocation);
        throw;
    }
    call_cuda("cuMemRelease", allocation);  // the descriptor keeps the memory
}

CudaPages::~CudaPages() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
}

}  // namespace slotbench::host
