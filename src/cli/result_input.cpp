#include "slotbench/cli/result_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <set>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/host/affinity.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/results/json.hpp"

namespace slotbench::cli {
namespace {

struct InputFile {
    host::Path path;
    bool named_outright = false;
    std::optional<results::Result> result;
    std::string problem;  ///< empty for other JSON in a folder
};

void read_input_file(InputFile& file, std::uint64_t limit_bytes = results::largest_file_bytes) {
    try {
        file.result = results::from_json(host::read_file(file.path, limit_bytes));
    } catch (const results::NotAResult& error) {
        file.problem = file.named_outright ? error.what() : "";
    } catch (const Error& error) {
        file.problem = error.what();
    }
}

/// Parsing is nearly all the work of a large comparison.
void read_in_parallel(std::vector<InputFile>& files) {
    constexpr std::size_t most_threads = 8;
    constexpr std::size_t files_worth_a_thread = 16;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (auto index = next++; index < files.size(); index = next++) {
            host::throw_if_stopped();
            read_input_file(files[index]);
        }
    };
    const auto threads = std::min({host::allowed_cpus().size(), most_threads, files.size() / files_worth_a_thread});
    std::vector<std::future<void>> helpers;
    for (std::size_t helper = 1; helper < threads; ++helper) {
        helpers.push_back(std::async(std::launch::async | std::launch::deferred, work));
    }
    work();
    for (auto& helper : helpers) {
        helper.get();
    }
}

/// A file that two arguments reach must not count as two runs.
void drop_repeated_files(std::vector<InputFile>& files) {
    std::set<host::Path> seen;
    std::erase_if(files, [&](const InputFile& file) {
        std::error_code error;
        const auto real = std::filesystem::canonical(file.path, error);
        return !seen.insert(error ? file.path : real).second;
    });
}

}  // namespace

analysis::Study Inputs::study() const {
    return is_pair ? analysis::study_of_pair(runs.front(), runs.back()) : analysis::study_of(runs);
}

Inputs load_inputs(const std::vector<std::string>& paths) {
    std::vector<InputFile> files;
    std::vector<host::Path> folders;
    for (const auto& text : paths) {
        std::error_code ignored;
        if (const auto path = host::path_from(text); std::filesystem::is_directory(path, ignored)) {
            folders.push_back(path);
        } else {
            files.push_back({path, true});
        }
    }
    Inputs inputs{.is_pair = files.size() == 2 && folders.empty()};
    for (const auto& folder : folders) {
        for (auto& path : find_json_files(folder)) {
            files.push_back({std::move(path)});
        }
    }
    if (!inputs.is_pair) {
        drop_repeated_files(files);
    }
    read_in_parallel(files);
    inputs.runs.reserve(files.size());
    for (auto& file : files) {
        const auto name = host::path_text(file.path);
        if (file.result) {
            inputs.runs.push_back({name, std::move(*file.result)});
        } else if (file.named_outright) {
            throw Error(ExitCode::bad_input, fmt::format("cannot read {}: {}.", name, file.problem));
        } else if (!file.problem.empty()) {
            print_problem(fmt::format("skipped {}: {}.", name, file.problem));
        }
    }
    if (inputs.runs.empty()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("there is no result in {}. `slotbench run` saves one under results/.",
                                fmt::join(paths, " or ")));
    }
    return inputs;
}

bool holds_result(const host::Path& path) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored) || host::is_stream(path)) {
        return false;
    }
    // A damaged or newer result cannot be read, but begins as any result does, and as no report does.
    std::string beginning(4096, '\0');
    std::ifstream(path, std::ios::binary).read(beginning.data(), std::ssize(beginning));
    std::erase(beginning, '\0');  // of UTF-16
    const auto first = beginning.find_first_not_of(" \t\r\n\xef\xbb\xbf\xfe\xff");
    if (first == std::string::npos ||
        (beginning[first] != '{' && to_lower(host::path_text(path.extension())) != ".json")) {
        return false;
    }
    InputFile file{path};
    read_input_file(file);
    return file.result || !file.problem.empty() || beginning.find("\"schema_version\"") != std::string::npos;
}

std::vector<analysis::Run> load_neighbours(const host::Path& folder, const host::Path& except) {
    constexpr std::size_t most_files = 200;
    constexpr auto largest_bytes = 4 * MiB;
    auto paths = newest_json_files(folder);
    paths.resize(std::min(paths.size(), most_files));
    std::vector<analysis::Run> runs;
    for (const auto& path : paths) {
        InputFile file{path};
        if (std::error_code ignored; !std::filesystem::equivalent(path, except, ignored)) {
            read_input_file(file, largest_bytes);
        }
        if (file.result) {
            runs.push_back({host::path_text(path), std::move(*file.result)});
        }
    }
    return runs;
}

}  // namespace slotbench::cli
