#include "slotbench/host/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <random>
#include <vector>

#include "file_primitives.hpp"
#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::host {
namespace {

/// A neighbour of the target, so that renaming stays within one file system. Its name is never a result's.
class DraftFile {
public:
    explicit DraftFile(const Path& target)
        : path_(target.parent_path() / fmt::format(".slotbench-{:08x}.tmp", std::random_device{}())) {}
    ~DraftFile() {
        std::error_code ignored;
        std::filesystem::remove(path_, ignored);
    }
    DraftFile(const DraftFile&) = delete;
    DraftFile& operator=(const DraftFile&) = delete;

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

/// The path, and then where each symbolic link leads. The last need not exist; after a loop it is still a link.
std::vector<Path> chain_of_links(const Path& path) {
    constexpr std::size_t most_links = 40;
    std::vector<Path> chain{path};
    for (std::error_code error; chain.size() <= most_links && std::filesystem::is_symlink(chain.back(), error);) {
        chain.push_back(chain.back().parent_path() / std::filesystem::read_symlink(chain.back(), error));
    }
    return chain;
}

/// Saving through a symbolic link must change its target and keep the link.
Path followed(const Path& path, std::error_code& error) {
    auto target = chain_of_links(path).back();
    if (std::error_code ignored; std::filesystem::is_symlink(target, ignored)) {
        error = std::make_error_code(std::errc::too_many_symbolic_link_levels);
    }
    return target;
}

Error write_failure(ExitCode code, const Path& path, const std::error_code& error, std::string_view flag) {
    return {code, fmt::format("cannot write {}: {}.{}", path_text(path), error.message(),
                              flag.empty() ? "" : fmt::format(" Choose another place with {}.", flag))};
}

}  // namespace

Path path_from(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string path_text(const Path& path) {
    const auto text = path.u8string();
    return {text.begin(), text.end()};
}

std::string read_file(const Path& path, std::uint64_t limit_bytes) {
    const auto too_large = [&] { return Error(ExitCode::bad_input, "it is larger than " + format_size(limit_bytes)); };
    std::error_code error;
    if (const auto size = std::filesystem::file_size(path, error); !error && size > limit_bytes) {
        throw too_large();
    }
    errno = 0;
    std::ifstream file(path, std::ios::binary);
    std::string bytes;
    std::array<char, 16 * KiB> block;
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
        bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
        if (bytes.size() > limit_bytes) {
            throw too_large();
        }
    }
    if (!file.is_open() || file.bad()) {
        throw Error(ExitCode::bad_input, std::generic_category().message(errno != 0 ? errno : EIO));
    }
    return bytes;
}

std::optional<std::string> read_attribute(const Path& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
        return std::nullopt;
    }
    try {
        std::string text(trim(read_file(path, MiB)));
        return text.empty() ? std::nullopt : std::optional(text);
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<int> descriptor_named_by(const Path& path) {
    for (const auto& step : chain_of_links(path)) {
        if (std::error_code error; std::filesystem::equivalent(step.parent_path(), "/proc/self/fd", error)) {
            return parse_integer<int>(path_text(step.filename()));
        }
    }
    return std::nullopt;
}

bool is_stream(const Path& path) {
    std::error_code error;
    return std::filesystem::is_other(path, error) || descriptor_named_by(path);
}

void check_writable(const Path& path, std::string_view flag) {
    if (is_stream(path)) {
        return;
    }
    std::error_code error;
    const auto target = followed(path, error);
    if (std::error_code ignored; std::filesystem::is_directory(target, ignored) || !target.has_filename()) {
        error = std::make_error_code(std::errc::is_a_directory);
    }
    error = error ? error : check_file_name(target);
    error = error ? error : write_new_durably(DraftFile(target).path(), "", target);
    if (error) {
        throw write_failure(ExitCode::bad_input, path, error, flag);
    }
}

void replace_file(const Path& path, std::string_view bytes, std::string_view flag) {
    std::error_code error;
    if (is_stream(path)) {
        error = write_to_stream(path, bytes);
    } else {
        const auto target = followed(path, error);
        const DraftFile draft(target);
        error = error ? error : write_new_durably(draft.path(), bytes, target);
        error = error ? error : rename_replacing(draft.path(), target);
    }
    if (error) {
        throw write_failure(ExitCode::failed, path, error, flag);
    }
}

bool create_file(const Path& path, std::string_view bytes) {
    const DraftFile draft(path);
    auto error = write_new_durably(draft.path(), bytes, {});
    error = error ? error : rename_without_replacing(draft.path(), path);
    if (error && error != std::errc::file_exists) {
        throw write_failure(ExitCode::failed, path, error, "--output-dir");
    }
    return !error;
}

}  // namespace slotbench::host
