#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace slotbench::host {

using Path = std::filesystem::path;

/// All text in the program is UTF-8, so paths go in and out through these two.
Path path_from(std::string_view utf8);
std::string path_text(const Path& path);

/// The whole file. Throws Error(bad_input) with the cause, without the path, if it is unreadable or over the limit.
std::string read_file(const Path& path, std::uint64_t limit_bytes);

/// A short system file without its surrounding space, or nothing if it is missing, unreadable or empty.
std::optional<std::string> read_attribute(const Path& path);

/// Throws Error(bad_input) unless a file could be saved at `path`. Leaves nothing behind.
void check_writable(const Path& path);

/// Replaces the file in one step: whatever stops the program, it holds its old bytes or all of the new ones.
/// Throws Error(failed).
void replace_file(const Path& path, std::string_view bytes);

/// The same, but returns false and changes nothing where the name is taken.
bool create_file(const Path& path, std::string_view bytes);

/// Whether the path is a pipe or a device, where each write adds to the last.
bool is_stream(const Path& path);

}  // namespace slotbench::host
