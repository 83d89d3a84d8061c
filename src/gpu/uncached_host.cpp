#include "slotbench/gpu/uncached_host.hpp"

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::gpu {
namespace {

std::optional<int> node_of_new_pages() {
    const host::Pages page(4 * KiB);
    *page.words() = 1;
    return host::node_of_pages(page.words(), 4 * KiB);
}

}  // namespace

UncachedHost::UncachedHost(const Device& device, std::uint32_t memory_type, std::optional<int> numa_node)
    : device_(&device), memory_type_(memory_type), numa_node_(numa_node ? numa_node : node_of_new_pages()) {
    if (!device.info().imports_cuda_pages) {
        obstacle_ = "the driver imports no memory by file descriptor";
        return;
    }
    try {
        [[maybe_unused]] const auto trial = allocate(4 * KiB);
    } catch (const DeviceLost&) {
        throw;
    } catch (const Error& error) {
        obstacle_ = error.what();
    }
}

Buffer UncachedHost::allocate(std::uint64_t size_bytes) const {
    try {
        host::CudaPages pages(size_bytes, numa_node_);
        return {*device_, memory_type_, size_bytes, &pages};
    } catch (const Unsupported& refusal) {
        throw OutOfMemory(refusal.what());
    }
}

}  // namespace slotbench::gpu
