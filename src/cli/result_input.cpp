#include "slotbench/cli/result_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <set>
#include <utility>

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
    std::size_t argument = 0;
    std::size_t argument_depth = 0;  ///< of the folder that was named
    std::optional<analysis::Records> records;
    std::string problem;  ///< empty for other JSON in a folder
};

void read_input_file(InputFile& file, Curves curves = Curves::packed,
                     std::uint64_t limit_bytes = results::largest_file_bytes) {
    try {
        file.records = analysis::records_of(host::path_text(file.path),
                                            results::parse_saved_file(host::read_file(file.path, limit_bytes)));
        if (curves == Curves::packed) {
            std::ranges::for_each(file.records->runs, analysis::pack_curves);
        }
    } catch (const results::NotAResult& error) {
        file.problem = file.named_outright ? error.what() : "";
    } catch (const Error& error) {
        file.problem = error.what();
    }
}

/// Parsing is nearly all the work of a large comparison.
void read_in_parallel(std::vector<InputFile>& files, Curves curves) {
    constexpr std::size_t most_threads = 8;
    constexpr std::size_t files_worth_a_thread = 16;
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
        for (auto index = next++; index < files.size(); index = next++) {
            host::throw_if_stopped();
            read_input_file(files[index], curves);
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

/// A file that two arguments reach must not count as two runs. It goes to the one that names it more closely, so a
/// baseline may lie within the folder of later results, or the other way round.
void drop_repeated_files(std::vector<InputFile>& files) {
    std::ranges::stable_sort(files, std::greater(),
                             [](const InputFile& file) { return std::pair(file.named_outright, file.argument_depth); });
    std::set<host::Path> seen;
    std::erase_if(files, [&](const InputFile& file) {
        std::error_code error;
        const auto real = std::filesystem::canonical(file.path, error);
        return !seen.insert(error ? file.path : real).second;
    });
    std::ranges::stable_sort(files, {}, &InputFile::argument);
}

}  // namespace

analysis::Study Inputs::study() const {
    if (runs.empty()) {
        throw Error(ExitCode::bad_input, fmt::format("{} holds no GPU.", checks.front().file));
    }
    return is_pair ? analysis::study_of_pair(runs.front(), runs.back()) : analysis::study_of(runs);
}

Inputs load_inputs(const std::vector<std::string>& paths, Curves curves) {
    std::vector<InputFile> files;
    for (std::size_t argument = 0; argument < paths.size(); ++argument) {
        std::error_code ignored;
        const auto path = host::path_from(paths[argument]);
        if (!std::filesystem::is_directory(path, ignored)) {
            files.push_back({path, true, argument});
            continue;
        }
        const auto real = std::filesystem::canonical(path, ignored);
        for (auto& found : find_json_files(path)) {
            files.push_back(
                {std::move(found), false, argument, static_cast<std::size_t>(std::distance(real.begin(), real.end()))});
        }
    }
    const bool two_files = paths.size() == 2 && std::ranges::count(files, true, &InputFile::named_outright) == 2;
    if (!two_files) {
        drop_repeated_files(files);
    }
    read_in_parallel(files, curves);
    Inputs inputs;
    inputs.runs.reserve(files.size());
    for (auto& file : files) {
        const auto name = host::path_text(file.path);
        if (auto records = std::exchange(file.records, {})) {
            inputs.first_runs += file.argument == 0 ? records->runs.size() : 0;
            inputs.first_checks += file.argument == 0 ? records->checks.size() : 0;
            std::ranges::move(records->runs, std::back_inserter(inputs.runs));
            std::ranges::move(records->checks, std::back_inserter(inputs.checks));
        } else if (file.named_outright) {
            throw Error(ExitCode::bad_input, fmt::format("cannot read {}: {}.", name, file.problem));
        } else if (!file.problem.empty()) {
            print_problem(fmt::format("skipped {}: {}.", name, file.problem));
            inputs.unreadable.push_back({name, file.problem});
        }
    }
    inputs.is_pair = two_files && inputs.first_runs == 1 && inputs.runs.size() == 2;
    if (inputs.runs.empty() && inputs.checks.empty()) {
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
    return file.records || !file.problem.empty() || beginning.find("\"schema_version\"") != std::string::npos;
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
            read_input_file(file, Curves::packed, largest_bytes);
        }
        if (file.records) {
            std::ranges::move(file.records->runs, std::back_inserter(runs));
        }
    }
    return runs;
}

}  // namespace slotbench::cli
