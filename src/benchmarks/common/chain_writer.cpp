#include "chain_writer.hpp"

#include <algorithm>

namespace slotbench::benchmarks {

void write_chains_by_gpu(gpu::Device& device, const gpu::Buffer& buffer, std::span<const Chain> chains) {
    for (const auto& chain : chains) {
        run_in_pieces(device.clock(), chain.count, [&](std::uint64_t first, std::uint64_t count) {
            const shared::WriteChainArguments arguments{chain, static_cast<std::uint32_t>(first),
                                                        static_cast<std::uint32_t>(count)};
            device.compute().run(
                {{"write chain", {gpu::Dispatch{arguments, {&buffer}, divide_up(count, shared::workgroup_size)}}}});
        });
    }
}

void ChainWriter::empty_gpu_caches() {
    // A driver can neither empty a cache nor tell its size. This is four times the largest on a graphics card.
    // A small card gets less, so that this and the largest chain fit its budget together.
    constexpr std::uint64_t line_words = 16;
    const bool is_new = !scrub_;
    if (is_new) {
        const auto wanted_bytes = device_->info().crosses_pcie ? 512 * MiB : 64 * MiB;
        scrub_.emplace(*device_, Memory::vram,
                       std::min(wanted_bytes, round_down(device_->capacity_bytes(Memory::vram) / 3, MiB)));
    }
    const Words lines{0, scrub_->all().count / line_words, line_words};
    if (is_new) {
        scrub_->fill(lines, 1);
    }
    scrub_->verify(lines, 1);
}

void ChainWriter::write(const gpu::Buffer& buffer, std::span<const Chain> chains) {
    if (memory_ == Memory::host) {
        // Whatever the GPU still holds of these lines is stale now, and a walk that used it would end astray.
        for (const auto& chain : chains) {
            write_chain_and_flush(buffer.words(), chain);
        }
        return;
    }
    write_chains_by_gpu(*device_, buffer, chains);
    if (!device_->info().is_software()) {
        empty_gpu_caches();
    }
    if (!device_->info().crosses_pcie && buffer.words() != nullptr) {  // such VRAM is behind the CPU's caches
        for (const auto& chain : chains) {
            flush_chain(buffer.words(), chain);
        }
    }
}

}  // namespace slotbench::benchmarks
