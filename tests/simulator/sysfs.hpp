#pragma once

#include <filesystem>

#include "machine.hpp"

namespace slotbench::simulator {

/// Shows the machine under `root` as Linux does under /sys.
void lay_out_sysfs(const Machine& machine, const std::filesystem::path& root);

/// Adds to what the file holds, since child processes count there too.
void count_corrected_errors(const std::filesystem::path& root, const std::string& address, std::uint64_t more);

std::string read_text(const std::filesystem::path& file);
void write_line(const std::filesystem::path& file, const std::string& text);

}  // namespace slotbench::simulator
