#include "slotbench/host/cpu_cache.hpp"

#include <atomic>

#if defined(__x86_64__)
#include <cpuid.h>
#include <emmintrin.h>
#endif

namespace slotbench::host {

#if defined(__x86_64__)

namespace {

bool has_clflushopt() {
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (ebx & bit_CLFLUSHOPT) != 0;
}

}  // namespace

bool can_flush_cache() {
    return true;
}

void flush_lines(const void* first, std::size_t count, std::size_t step_bytes) {
    static const bool overlapping = has_clflushopt();  // plain clflush waits for each line in turn
    _mm_mfence();
    for (std::size_t index = 0; index < count; ++index) {
        const char* line = static_cast<const char*>(first) + index * step_bytes;
        if (overlapping) {
            asm volatile("clflushopt (%0)" : : "r"(line) : "memory");
        } else {
            _mm_clflush(line);
        }
    }
    _mm_mfence();
}

void drain_stores() {
    _mm_mfence();
}

#elif defined(__aarch64__)

bool can_flush_cache() {
    return true;
}

void flush_lines(const void* first, std::size_t count, std::size_t step_bytes) {
    for (std::size_t index = 0; index < count; ++index) {
        asm volatile("dc civac, %0" : : "r"(static_cast<const char*>(first) + index * step_bytes) : "memory");
    }
    drain_stores();
}

void drain_stores() {
    asm volatile("dsb sy" : : : "memory");
}

#else

bool can_flush_cache() {
    return false;
}

void flush_lines(const void* /*first*/, std::size_t /*count*/, std::size_t /*step_bytes*/) {
    drain_stores();
}

void drain_stores() {
    std::atomic_thread_fence(std::memory_order_seq_cst);
}

#endif

}  // namespace slotbench::host
