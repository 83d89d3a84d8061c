#pragma once

#include "context.hpp"

namespace slotbench::gpu::cuda {

/// CUDA has no table of memory types. This is slotbench's, as `devices` lists it and --memory-type takes it.
enum class MemoryKind : std::uint32_t { vram, pinned, pinned_write_combined };

results::MemoryUse describe_kind(MemoryKind kind);

class CudaBuffer : public Buffer {
public:
    /// Throws OutOfMemory.
    CudaBuffer(Context& context, MemoryKind kind, std::uint64_t size_bytes);
    /// A view of a buffer of another GPU. Throws Unsupported.
    CudaBuffer(Context& context, const CudaBuffer& on_peer);
    CudaBuffer(const CudaBuffer&) = delete;

    static const CudaBuffer& of(const Buffer* buffer) { return dynamic_cast<const CudaBuffer&>(*buffer); }

    [[nodiscard]] std::uint64_t size_bytes() const override { return size_bytes_; }
    [[nodiscard]] std::uint32_t* words() const override { return words_; }
    [[nodiscard]] results::MemoryUse describe() const override;
    [[nodiscard]] Address address() const { return address_; }

private:
    Context* context_;
    MemoryKind kind_;
    std::uint64_t size_bytes_;
    Address address_ = 0;
    std::uint32_t* words_ = nullptr;
    std::shared_ptr<void> held_;  ///< the memory, or a view's access to it
};

}  // namespace slotbench::gpu::cuda
