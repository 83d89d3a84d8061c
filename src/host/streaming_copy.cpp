#include "slotbench/host/streaming_copy.hpp"

#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace slotbench::host {
namespace {

void copy_portably(void* to, const void* from, std::size_t size_bytes) {
    std::memcpy(to, from, size_bytes);
}

#if defined(__x86_64__)

/// The hardware's own prefetching stops at each page's end. This one cannot fault, and is dropped for uncached memory.
inline void prefetch_ahead_of(const void* line) {
    asm("prefetcht1 4096(%0)" : : "r"(line));
}

// Each loop loads whole lines before it stores any: a store in between can cost the streaming load its line buffer.

__attribute__((target("sse4.1"))) void copy_with_sse41(void* to, const void* from, std::size_t size_bytes) {
    auto* out = static_cast<__m128i*>(to);
    auto* in = static_cast<__m128i*>(const_cast<void*>(from));
    auto left = size_bytes / sizeof(__m128i);
    for (; left >= 4; left -= 4, in += 4, out += 4) {
        prefetch_ahead_of(in);
        const auto a = _mm_stream_load_si128(in);
        const auto b = _mm_stream_load_si128(in + 1);
        const auto c = _mm_stream_load_si128(in + 2);
        const auto d = _mm_stream_load_si128(in + 3);
        _mm_stream_si128(out, a);
        _mm_stream_si128(out + 1, b);
        _mm_stream_si128(out + 2, c);
        _mm_stream_si128(out + 3, d);
    }
    for (; left > 0; --left) {
        _mm_stream_si128(out++, _mm_stream_load_si128(in++));
    }
    _mm_sfence();
}

__attribute__((target("avx2"))) void copy_with_avx2(void* to, const void* from, std::size_t size_bytes) {
    if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % sizeof(__m256i) != 0) {
        copy_with_sse41(to, from, size_bytes);
        return;
    }
    auto* out = static_cast<__m256i*>(to);
    const auto* in = static_cast<const __m256i*>(from);
    constexpr std::size_t step_bytes = 4 * sizeof(__m256i);
    for (; size_bytes >= step_bytes; size_bytes -= step_bytes, in += 4, out += 4) {
        prefetch_ahead_of(in);
        prefetch_ahead_of(in + 2);
        const auto a = _mm256_stream_load_si256(in);
        const auto b = _mm256_stream_load_si256(in + 1);
        const auto c = _mm256_stream_load_si256(in + 2);
        const auto d = _mm256_stream_load_si256(in + 3);
        _mm256_stream_si256(out, a);
        _mm256_stream_si256(out + 1, b);
        _mm256_stream_si256(out + 2, c);
        _mm256_stream_si256(out + 3, d);
    }
    copy_with_sse41(out, in, size_bytes);
}

#endif

}  // namespace

std::vector<StreamingCopy> streaming_copies() {
    std::vector<StreamingCopy> copies;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) {
        copies.push_back({"AVX2", copy_with_avx2});
    }
    if (__builtin_cpu_supports("sse4.1")) {
        copies.push_back({"SSE4.1", copy_with_sse41});
    }
#endif
    copies.push_back({"memcpy", copy_portably});
    return copies;
}

}  // namespace slotbench::host
