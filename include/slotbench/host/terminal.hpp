#pragma once

#include <cstddef>
#include <string_view>

namespace slotbench::host {

enum class Stream { out, err };

/// Whether the stream is a terminal that understands cursor movement.
bool is_terminal(Stream stream);

/// The width of its window, or 0 if it has none.
std::size_t window_columns(Stream stream);

/// Writes UTF-8 at once. Returns false if it could not.
bool write_text(Stream stream, std::string_view text);

/// Whether the terminal was opened for this process alone, and so closes with it. Never on Linux.
bool has_own_window();

void wait_for_enter();

}  // namespace slotbench::host
