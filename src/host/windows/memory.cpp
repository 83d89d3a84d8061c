#include "slotbench/host/memory.hpp"

#include <algorithm>
#include <new>

#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {

// Large pages need a privilege that ordinary accounts lack, so these are small ones.
Pages::Pages(std::size_t size_bytes) : mapping_bytes_(std::max<std::size_t>(size_bytes, 1)) {
    mapping_ = ::VirtualAlloc(nullptr, mapping_bytes_, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (mapping_ == nullptr) {
        throw std::bad_alloc();
    }
    words_ = static_cast<std::uint32_t*>(mapping_);
}

Pages::~Pages() {
    ::VirtualFree(mapping_, 0, MEM_RELEASE);
}

std::optional<std::uint64_t> available_memory_bytes() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    if (::GlobalMemoryStatusEx(&status) == 0) {
        return std::nullopt;
    }
    return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

}  // namespace slotbench::host
