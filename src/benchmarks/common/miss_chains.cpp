#include "miss_chains.hpp"

#include <algorithm>

#include "slotbench/host/cpu_cache.hpp"

namespace slotbench::benchmarks {

MissChains::MissChains(Session& session, Memory memory, std::uint64_t most_loads)
    : session_(&session),
      buffer_(allocate(session.device(), memory, 4 * MiB)),
      writer_(session.device(), memory),
      chaser_(session.device(), *buffer_, session.options.loads.value()) {
    if (memory == Memory::host && !host::can_flush_cache()) {
        throw Unsupported("slotbench cannot empty this processor's caches");
    }
    session.sampler.wake();
    const auto time_walk = [&](std::uint64_t loads) {
        const auto chain = fresh_chains(1, std::max<std::uint64_t>(loads, 1)).front();
        return long_walk_ns_ =
                   chaser_.time({warm_page_tables(chain, 0), chaser_.step("walk", {chain, 0, loads})}).of("walk");
    };
    // Walks are kept short, so that their pages stay within the reach of an IOMMU's small translation cache.
    const double target_ns = std::clamp(10 * std::min(time_walk(0), time_walk(0)), 250e3, 3e6);
    long_loads_ =
        whole_rounds(calibrate(target_ns, 64, most_loads, [&](auto loads) { return time_walk(whole_rounds(loads)); }));
}

std::vector<Chain> MissChains::fresh_chains(std::uint64_t most, std::uint64_t loads) {
    const auto count = static_cast<std::uint32_t>(loads);
    const auto chain_bytes = miss_chain_bytes(count);
    const auto wanted = std::clamp<std::uint64_t>(most, 1, buffer_->size_bytes() / chain_bytes);
    if (next_offset_bytes_ + wanted * chain_bytes > buffer_->size_bytes()) {
        next_offset_bytes_ = 0;
    }
    std::vector<Chain> chains;
    for (; chains.size() < wanted; next_offset_bytes_ += chain_bytes) {
        chains.push_back(miss_chain(next_offset_bytes_, count, session_->random_key()));
    }
    writer_.write(*buffer_, chains);
    return chains;
}

gpu::Steps MissChains::fresh_pairs(std::uint64_t most,
                                   const std::function<gpu::Step(std::string_view, const Walk&)>& make_step,
                                   std::optional<std::uint32_t> workgroup) {
    gpu::Steps steps;
    for (const auto& chain : fresh_chains(most, short_loads() + long_loads_)) {
        const auto core = workgroup ? *workgroup : chaser_.next_workgroup();
        steps.push_back(warm_page_tables(chain, core));
        steps.push_back(make_step(short_step, {chain, 0, short_loads(), shared::warm_nothing, core}));
        steps.push_back(make_step(long_step, {chain, short_loads(), long_loads_, shared::warm_nothing, core}));
    }
    return steps;
}

}  // namespace slotbench::benchmarks
