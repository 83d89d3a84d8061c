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

/// Throws Error(bad_input) unless a file could be saved at `path`. Leaves nothing behind. The message
/// advises changing `flag`, unless that is empty.
void check_writable(const Path& path, std::string_view flag = "--output");

/// Replaces the file in one step: whatever stops the program, it holds its old bytes or all of the new ones.
/// It keeps its permissions, and a link to it stays a link. A stream is written to instead. Throws Error(failed).
void replace_file(const Path& path, std::string_view bytes, std::string_view flag = "--output");

/// The same, but returns false and changes nothing where the name is taken.
bool create_file(const Path& path, std::string_view bytes);

/// The number of this process's open file that the path stands for, as /dev/stdout stands for 1.
std::optional<int> descriptor_named_by(const Path& path);

/// Whether the path is a pipe, a device or such an open file, where each write adds to the last.
bool is_stream(const Path& path);

}  // namespace slotbench::host
