#include "slotbench/benchmarks/miss_pool.hpp"

#include <algorithm>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/sampling.hpp"
#include "slotbench/host/cpu_cache.hpp"

namespace slotbench::benchmarks {

MissPool::MissPool(Session& session, Place place)
    : session_(&session),
      buffer_(session.allocate(place, 4 * MiB)),
      writer_(session, place),
      chaser_(session, buffer_) {
    if (place == Place::host && !host::can_flush_cache()) {
        throw Unsupported("slotbench cannot empty this processor's caches");
    }
    session.wake();
    const auto time_walk = [&](std::uint64_t loads) {
        const auto chain = fresh_chains(1, std::max<std::uint64_t>(loads, 1)).front();
        return long_walk_ns_ = chaser_.time({prepare(chain, 0), chaser_.step({chain, 0, loads})}).back();
    };
    // Walks are kept short, so that their pages stay within the reach of an IOMMU's small translation cache.
    const double target_ns = std::clamp(10 * std::min(time_walk(0), time_walk(0)), 250e3, 3e6);
    long_loads_ =
        whole_rounds(calibrate(target_ns, 64, 8192, [&](auto loads) { return time_walk(whole_rounds(loads)); }));
}

std::vector<Chain> MissPool::fresh_chains(std::uint64_t most, std::uint64_t loads) {
    const auto count = static_cast<std::uint32_t>(loads);
    const auto chain_bytes = miss_chain_bytes(count);
    const auto wanted = std::clamp<std::uint64_t>(most, 1, buffer_.size_bytes() / chain_bytes);
    if (next_offset_bytes_ + wanted * chain_bytes > buffer_.size_bytes()) {
        next_offset_bytes_ = 0;
    }
    std::vector<Chain> chains;
    for (; chains.size() < wanted; next_offset_bytes_ += chain_bytes) {
        chains.push_back(miss_chain(next_offset_bytes_, count, session_->random_key()));
    }
    writer_.write(buffer_, chains);
    return chains;
}

gpu::Step MissPool::prepare(const Chain& chain, std::uint32_t workgroup) {
    return chaser_.step({chain, 0, 0, shared::warm_page_tables, workgroup});
}

}  // namespace slotbench::benchmarks
