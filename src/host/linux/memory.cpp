#include "slotbench/host/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>

#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {

Pages::Pages(std::size_t size_bytes) : mapping_bytes_(size_bytes + 2 * MiB) {
    mapping_ = ::mmap(nullptr, mapping_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping_ == MAP_FAILED) {
        throw std::bad_alloc();
    }
    ::madvise(mapping_, mapping_bytes_, MADV_HUGEPAGE);
    void* start = mapping_;
    auto room = mapping_bytes_;
    words_ = static_cast<std::uint32_t*>(std::align(2 * MiB, size_bytes, start, room));
}

Pages::~Pages() {
    ::munmap(mapping_, mapping_bytes_);
}

std::optional<std::uint64_t> available_memory_bytes() {
    const auto line = read_keyed_value("/proc/meminfo", "MemAvailable", ':').value_or("");
    const auto system_kib = parse_integer<std::uint64_t>(split(line, ' ').front());
    if (!system_kib) {
        return std::nullopt;
    }
    return std::min(*system_kib * KiB, cgroup_memory_left(std::nullopt).value_or(*system_kib * KiB));
}

}  // namespace slotbench::host
