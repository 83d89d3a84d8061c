#include "slotbench/host/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>

#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/files.hpp"

namespace slotbench::host {
namespace {

/// The number after `key` in a file of "key number [unit]" lines.
std::optional<std::uint64_t> number_after(const Path& file, std::string_view key) {
    const auto text = read_attribute(file).value_or("");
    for (const auto line : split(text, '\n')) {
        if (line.starts_with(key)) {
            return parse_integer<std::uint64_t>(split(trim(line.substr(key.size())), ' ').front());
        }
    }
    return std::nullopt;
}

}  // namespace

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
    const auto system_kib = number_after("/proc/meminfo", "MemAvailable:");
    if (!system_kib) {
        return std::nullopt;
    }
    const auto limit = number_after("/sys/fs/cgroup/memory.max", "");
    if (!limit) {
        return *system_kib * KiB;
    }
    const auto used = number_after("/sys/fs/cgroup/memory.stat", "anon ").value_or(0);
    return std::min(*system_kib * KiB, *limit - std::min(*limit, used));
}

}  // namespace slotbench::host
