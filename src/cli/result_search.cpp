#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::cli {
namespace {

using FolderEntry = std::filesystem::directory_entry;

/// Hidden names include the "._" twins that macOS leaves on a USB stick.
std::vector<FolderEntry> visible_entries(const host::Path& folder, std::error_code& error) {
    std::vector<FolderEntry> entries;
    for (std::filesystem::directory_iterator next(folder, error), end; !error && next != end; next.increment(error)) {
        if (!host::path_text(next->path().filename()).starts_with('.')) {
            entries.push_back(*next);
        }
    }
    std::sort(entries.begin(), entries.end());
    return entries;
}

/// A pipe of that name would block the reader for ever.
bool is_json_file(const FolderEntry& entry) {
    std::error_code ignored;
    return to_lower(host::path_text(entry.path().extension())) == ".json" && entry.is_regular_file(ignored);
}

void search_folder(const host::Path& folder, std::set<host::Path>& visited, std::vector<host::Path>& files) {
    host::throw_if_stopped();
    std::error_code error;
    // Links may lead in a circle.
    if (const auto real = std::filesystem::canonical(folder, error); !error && !visited.insert(real).second) {
        return;
    }
    const auto entries = visible_entries(folder, error);
    if (error) {
        print_problem(fmt::format("skipped the folder {}: {}.", host::path_text(folder), error.message()));
    }
    for (const auto& entry : entries) {
        if (entry.is_directory(error)) {
            search_folder(entry.path(), visited, files);
        } else if (is_json_file(entry)) {
            files.push_back(entry.path());
        }
    }
}

}  // namespace

std::vector<host::Path> find_json_files(const host::Path& folder) {
    std::set<host::Path> visited;
    std::vector<host::Path> files;
    search_folder(folder, visited, files);
    return files;
}

std::vector<host::Path> newest_json_files(const host::Path& folder) {
    std::error_code ignored;
    auto entries = visible_entries(folder, ignored);
    std::erase_if(entries, std::not_fn(is_json_file));
    std::ranges::stable_sort(entries, std::greater(),
                             [&](const auto& entry) { return entry.last_write_time(ignored); });
    return {entries.begin(), entries.end()};
}

}  // namespace slotbench::cli
