#pragma once

#include <string_view>
#include <system_error>

#include "slotbench/host/files.hpp"

// What files.cpp needs from each operating system.

namespace slotbench::host {

/// Writes a file that must not exist yet, and waits until it is on the disk. On Linux it gets the permissions
/// and, where allowed, the owner of the file that it is to replace.
std::error_code write_new_durably(const Path& path, std::string_view bytes, const Path& to_replace);

/// Writes to a pipe or a device.
std::error_code write_to_stream(const Path& path, std::string_view bytes);

std::error_code rename_replacing(const Path& from, const Path& to);

/// Gives std::errc::file_exists where `to` is taken.
std::error_code rename_without_replacing(const Path& from, const Path& to);

/// Whether a file could have the last part of the path as its name.
std::error_code check_file_name(const Path& path);

}  // namespace slotbench::host
