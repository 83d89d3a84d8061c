#include "../pages.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include "../driver_api.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::gpu::cuda {
namespace {

int node_of_this_cpu() {
    unsigned node = 0;
    ::syscall(SYS_getcpu, nullptr, &node, nullptr);
    return static_cast<int>(node);
}

}  // namespace

ExportedPages::ExportedPages(std::uint64_t least_bytes, std::optional<int> numa_node)
    : numa_node_(numa_node.value_or(node_of_this_cpu())) {
    const AllocationRequest request{.numa_node = numa_node_};
    try {
        start_driver();
        std::size_t granule_bytes = 0;
        cu().granularity(&granule_bytes, &request, 0);
        size_bytes_ = divide_up(least_bytes, granule_bytes) * granule_bytes;
        std::uint64_t allocation = 0;
        cu().create_pages(&allocation, size_bytes_, &request, 0);
        const auto exported = cu().export_pages.attempt(&descriptor_, allocation, request.export_as, 0);
        cu().release_pages.attempt(allocation);  // the descriptor keeps the memory
        check(exported, "cuMemExportToShareableHandle");
    } catch (const Error& error) {
        throw Unsupported(error.what());
    }
}

ExportedPages::~ExportedPages() {
    if (descriptor_ >= 0) {
        ::close(descriptor_);
    }
}

}  // namespace slotbench::gpu::cuda
