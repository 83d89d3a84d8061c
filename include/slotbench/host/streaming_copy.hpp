#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace slotbench::host {

/// A way to copy to or from write-combined memory. Ordinary loads fetch such memory a few bytes at a time; streaming
/// loads fetch whole lines.
struct StreamingCopy {
    std::string_view name;
    /// Both addresses and the size are multiples of 16.
    void (*copy)(void* to, const void* from, std::size_t size_bytes);
};

/// Those that this processor can run, the best first. The last is portable.
std::vector<StreamingCopy> streaming_copies();

}  // namespace slotbench::host
