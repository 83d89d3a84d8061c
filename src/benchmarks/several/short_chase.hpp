#pragma once

#include <random>

#include "../common/chaser.hpp"

namespace slotbench::benchmarks {

inline std::uint32_t fresh_key() {
    static std::mt19937 random{std::random_device()()};
    return static_cast<std::uint32_t>(random());
}

/// Times misses by walks that are short enough to fit inside another GPU's copy.
class ShortChase {
public:
    static constexpr std::size_t samples = 9;
    static constexpr std::uint32_t long_loads = 256;
    static constexpr std::uint32_t short_loads = 32;

    static std::uint64_t buffer_bytes() { return samples * miss_chain_bytes(short_loads + long_loads); }

    /// One for each sample. The caller writes them.
    static std::vector<Chain> fresh_chains() {
        std::vector<Chain> chains;
        chains.reserve(samples);
        for (std::size_t index = 0; index < samples; ++index) {
            chains.push_back(miss_chain(index * buffer_bytes() / samples, short_loads + long_loads, fresh_key()));
        }
        return chains;
    }

    ShortChase(gpu::Device& device, const gpu::Buffer& chains) : chaser_(device, chains, results::LoadKind::vector) {}

    /// The time of a load in ns, or nothing if noise spoiled it.
    std::vector<double> walk(const Chain& chain) {
        const auto core = chaser_.next_workgroup();
        return ns_per_unit(
            chaser_.time({chaser_.step(page_tables_step, {chain, 0, 0, shared::warm_page_tables, core}),
                          chaser_.step(short_step, {chain, 0, short_loads, shared::warm_nothing, core}),
                          chaser_.step(long_step, {chain, short_loads, long_loads, shared::warm_nothing, core})}),
            long_loads - short_loads);
    }

private:
    Chaser chaser_;
};

}  // namespace slotbench::benchmarks
