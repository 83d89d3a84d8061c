#include "slotbench/host/cuda_pages.hpp"

#include "slotbench/base/error.hpp"

namespace slotbench::host {

CudaPages::CudaPages(std::uint64_t /*least_bytes*/, std::optional<int> /*numa_node*/) {
    throw Unsupported("slotbench gets uncached memory only on Linux");
}

CudaPages::~CudaPages() = default;

}  // namespace slotbench::host
