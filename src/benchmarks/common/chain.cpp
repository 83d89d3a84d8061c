#include "chain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint32_t miss_stride_bytes = 256;
constexpr std::uint32_t miss_elements_per_page = 4 * KiB / miss_stride_bytes - 1;

std::uint32_t bits_to_count(std::uint32_t count) {
    return static_cast<std::uint32_t>(std::bit_width(count - 1));
}

}  // namespace

Chain plain_chain(std::uint64_t size_bytes, std::uint32_t stride_bytes, bool shuffled, std::uint32_t key) {
    if (size_bytes < stride_bytes) {
        throw Unsupported(fmt::format("smaller than the stride of {}", format_size(stride_bytes)));
    }
    if (size_bytes > 16 * GiB || size_bytes / stride_bytes > (1U << 31U)) {
        throw Unsupported("a chain of 32-bit indices spans at most 16 GiB, in 2^31 elements");
    }
    const auto count = static_cast<std::uint32_t>(size_bytes / stride_bytes);
    return {0, count, stride_bytes / 4, shuffled ? bits_to_count(count) : 0, key, 0};
}

Chain miss_chain(std::uint64_t offset_bytes, std::uint32_t count, std::uint32_t key) {
    return {static_cast<std::uint32_t>(offset_bytes / 4),
            count,
            miss_stride_bytes / 4,
            bits_to_count(count),
            key,
            miss_elements_per_page};
}

std::uint64_t miss_chain_bytes(std::uint32_t count) {
    return std::uint64_t{(count + miss_elements_per_page - 1) / miss_elements_per_page} * 4 * KiB;
}

std::uint32_t word_after(const Chain& chain, std::uint64_t start_position, std::uint64_t loads) {
    return shared::word_at(chain, static_cast<std::uint32_t>((start_position + loads) % chain.count));
}

std::uint32_t sum_of_lap(const Chain& chain) {
    // Each element is pointed to exactly once. Only plain chains are warmed by a lap.
    const auto sum_of_elements = static_cast<std::uint32_t>(std::uint64_t{chain.count} * (chain.count - 1) / 2);
    return chain.first_word * chain.count + chain.stride_words * sum_of_elements;
}

void write_chain_and_flush(std::uint32_t* words, const Chain& chain) {
    auto word = shared::word_at(chain, 0);
    for (std::uint32_t position = 0; position < chain.count; ++position) {
        if (position % (1U << 20U) == 0) {
            host::throw_if_stopped();
        }
        const auto next = shared::word_at(chain, position + 1);
        words[word] = next;
        word = next;
    }
    flush_chain(words, chain);
}

void flush_chain(const std::uint32_t* words, const Chain& chain) {
    const auto span_words = std::size_t{shared::word_of_element(chain, chain.count - 1)} - chain.first_word;
    const auto step_words = std::max<std::size_t>(chain.stride_words, 16);
    host::flush_lines(words + chain.first_word, span_words / step_words + 1, 4 * step_words);
}

}  // namespace slotbench::benchmarks
