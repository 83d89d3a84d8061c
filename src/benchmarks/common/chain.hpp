#pragma once

#include <cstdint>

#include "shared.h"
#include "slotbench/results/result.hpp"

namespace slotbench::benchmarks {

using shared::Chain;

/// A chain over the first `size_bytes` of a buffer. Throws Unsupported if that is less than one stride.
Chain plain_chain(std::uint64_t size_bytes, std::uint32_t stride_bytes, bool shuffled, std::uint32_t key);

/// A chain of one element, word 0, which leads to itself.
inline Chain self_loop_chain() {
    return plain_chain(4, 4, false, 0);
}

/// A plain chain as the user chose it for a latency curve.
inline Chain curve_chain(std::uint64_t size_bytes, const results::Options& options, std::uint32_t key) {
    return plain_chain(size_bytes, options.stride_bytes.value(), options.order == results::ChainOrder::random, key);
}

/// A chain for measuring misses, which starts on a 4 KiB page. Its order is random, its elements are 256 bytes apart
/// so that no fetch of a line or a pair of lines brings in two, and each page has a spare slot through which its
/// translation can be loaded beforehand.
Chain miss_chain(std::uint64_t offset_bytes, std::uint32_t count, std::uint32_t key);

/// The whole pages that such a chain covers.
std::uint64_t miss_chain_bytes(std::uint32_t count);

/// The word on which a walk stands after so many loads.
std::uint32_t word_after(const Chain& chain, std::uint64_t start_position, std::uint64_t loads);

/// The sum of all that a whole lap loads.
std::uint32_t sum_of_lap(const Chain& chain);

/// Writes the chain with the CPU, and then pushes it out of the CPU's caches.
void write_chain_and_flush(std::uint32_t* words, const Chain& chain);

/// Pushes every line of the chain out of the CPU's caches.
void flush_chain(const std::uint32_t* words, const Chain& chain);

}  // namespace slotbench::benchmarks
