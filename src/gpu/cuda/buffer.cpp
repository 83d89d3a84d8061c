#include "buffer.hpp"

#include <fmt/format.h>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::gpu::cuda {

results::MemoryUse describe_kind(MemoryKind kind) {
    const auto type = static_cast<std::uint32_t>(kind);
    if (kind == MemoryKind::vram) {
        return {type, 0, {"device_local"}};
    }
    results::MemoryUse use{type, 1, {"host_visible", "host_coherent"}};
    if (kind == MemoryKind::pinned) {
        use.flags.emplace_back("host_cached");
    }
    return use;
}

CudaBuffer::CudaBuffer(Context& context, MemoryKind kind, std::uint64_t size_bytes)
    : context_(&context), kind_(kind), size_bytes_(size_bytes) {
    context.enter();
    const bool in_vram = kind == MemoryKind::vram;
    const auto flags = memhostalloc_portable | memhostalloc_devicemap |
                       (kind == MemoryKind::pinned_write_combined ? memhostalloc_writecombined : 0);
    void* pinned = nullptr;
    const auto status = in_vram ? cu().allocate_vram.attempt(&address_, size_bytes)
                                : cu().allocate_pinned.attempt(&pinned, size_bytes, flags);
    if (status == Status::out_of_memory) {
        throw OutOfMemory(fmt::format("the driver could not allocate {} of {}", format_size(size_bytes),
                                      in_vram ? "VRAM" : "pinned host memory"));
    }
    check(status, in_vram ? "cuMemAlloc" : "cuMemHostAlloc");
    held_.reset(&context, [pinned, vram = address_](Context* owner) {
        if (owner->settle()) {
            pinned != nullptr ? cu().free_pinned.attempt(pinned) : cu().free_vram.attempt(vram);
        }
    });
    if (!in_vram) {
        words_ = static_cast<std::uint32_t*>(pinned);
        cu().address_of_pinned(&address_, pinned, 0);
    }
}

CudaBuffer::CudaBuffer(Context& context, const CudaBuffer& on_peer)
    : context_(on_peer.context_),
      kind_(on_peer.kind_),
      size_bytes_(on_peer.size_bytes_),
      address_(on_peer.address_),
      held_(context.reach(*on_peer.context_)) {}

results::MemoryUse CudaBuffer::describe() const {
    auto use = describe_kind(kind_);
    use.numa_node = words_ != nullptr ? host::node_of_pages(words_, size_bytes_) : std::nullopt;
    return use;
}

}  // namespace slotbench::gpu::cuda
