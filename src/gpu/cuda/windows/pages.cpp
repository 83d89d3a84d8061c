#include "../pages.hpp"

#include "slotbench/base/error.hpp"

namespace slotbench::gpu::cuda {

ExportedPages::ExportedPages(std::uint64_t /*least_bytes*/, std::optional<int> /*numa_node*/) {
    throw Unsupported("slotbench gets uncached memory only on Linux");
}

ExportedPages::~ExportedPages() = default;

}  // namespace slotbench::gpu::cuda
