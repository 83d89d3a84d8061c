#pragma once

#include <cstddef>

namespace slotbench::host {

/// Whether this processor lets a program push lines out of its caches.
bool can_flush_cache();

/// Writes `count` lines, `step_bytes` apart, back to memory, drops them from every CPU cache, and waits for that.
void flush_lines(const void* first, std::size_t count, std::size_t step_bytes);

/// Sends earlier stores on their way, those that wait in write-combining buffers included.
void drain_stores();

}  // namespace slotbench::host
