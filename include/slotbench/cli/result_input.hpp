#pragma once

#include <string>
#include <vector>

#include "slotbench/analysis/study.hpp"
#include "slotbench/host/files.hpp"

namespace slotbench::cli {

/// The results that the user named.
struct Inputs : analysis::Records {
    bool is_pair = false;  ///< two files of one run each, the first being the baseline
    // Runs and checks that the first path gave. They come before the others.
    std::size_t first_runs = 0;
    std::size_t first_checks = 0;

    /// Throws Error(bad_input) if there is no run, as in the check of a machine without a GPU.
    [[nodiscard]] analysis::Study study() const;
};

/// Packed curves take far less memory, and are read through analysis::points_of or curve_of. Samples are dropped.
enum class Curves { whole, packed };

/// Reads files, and searches folders with all that lies below them. In a folder, other JSON is passed over and a
/// damaged result is named on stderr. Throws Error(bad_input) for a bad file named outright, or if there is no result.
Inputs load_inputs(const std::vector<std::string>& paths, Curves curves = Curves::whole);

/// The newest results that lie directly in the folder, other than `except`. Whatever cannot be read is left out.
std::vector<analysis::Run> load_neighbours(const host::Path& folder, const host::Path& except);

bool holds_result(const host::Path& path);

/// The .json files in and below a folder, by name, but for hidden ones. A folder that cannot be listed is named on
/// stderr.
std::vector<host::Path> find_json_files(const host::Path& folder);

/// The same for the folder alone, in silence, the newest first.
std::vector<host::Path> newest_json_files(const host::Path& folder);

}  // namespace slotbench::cli
