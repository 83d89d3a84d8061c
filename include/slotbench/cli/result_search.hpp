#pragma once

#include <vector>

#include "slotbench/host/files.hpp"

namespace slotbench::cli {

/// The .json files, in any letter case, in and below a folder, in the order of their names. Hidden files and folders
/// are left out, and a folder that cannot be listed is named on stderr.
std::vector<host::Path> find_json_files(const host::Path& folder);

/// The same for the folder alone, in silence, the newest first.
std::vector<host::Path> newest_json_files(const host::Path& folder);

}  // namespace slotbench::cli
