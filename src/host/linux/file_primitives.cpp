#include "../file_primitives.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

namespace slotbench::host {
namespace {

std::error_code error_unless(bool succeeded) {
    return succeeded ? std::error_code{} : std::error_code{errno, std::generic_category()};
}

std::error_code write_and_close(int file, std::string_view bytes, bool durable) {
    if (file < 0) {
        return error_unless(false);
    }
    std::error_code error;
    while (!bytes.empty() && !error) {
        const auto written = ::write(file, bytes.data(), bytes.size());
        error = error_unless(written >= 0 || errno == EINTR);
        bytes.remove_prefix(written > 0 ? static_cast<std::size_t>(written) : 0);
    }
    if (durable && !error) {
        error = error_unless(::fdatasync(file) == 0 || errno == EINVAL);
    }
    const auto closing = error_unless(::close(file) == 0);
    return error ? error : closing;
}

}  // namespace

std::error_code write_new_durably(const Path& path, std::string_view bytes, const Path& to_replace) {
    struct stat old {};
    const bool replaces = ::stat(to_replace.c_str(), &old) == 0;
    const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, replaces ? 0600 : 0666);
    if (file >= 0 && replaces) {
        // Only root may give a file away, and FAT has neither owners nor modes. The result is worth saving regardless.
        [[maybe_unused]] const bool kept_group =
            ::fchown(file, old.st_uid, old.st_gid) == 0 || ::fchown(file, ::geteuid(), old.st_gid) == 0;
        ::fchmod(file, old.st_mode & 0777U);
    }
    return write_and_close(file, bytes, !bytes.empty());
}

std::error_code write_to_stream(const Path& path, std::string_view bytes) {
    // Opening a descriptor's file anew would write over its beginning.
    const auto own = descriptor_named_by(path);
    return write_and_close(own ? ::dup(*own) : ::open(path.c_str(), O_WRONLY | O_CLOEXEC), bytes, false);
}

std::error_code rename_replacing(const Path& from, const Path& to) {
    return error_unless(::rename(from.c_str(), to.c_str()) == 0);
}

std::error_code rename_without_replacing(const Path& from, const Path& to) {
    auto error = error_unless(::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0);
    if (error != std::errc::invalid_argument && error != std::errc::function_not_supported) {
        return error;
    }
    // NFS lacks the flag but has hard links. exFAT through FUSE has neither, which leaves looking first.
    error = error_unless(::link(from.c_str(), to.c_str()) == 0);
    if (!error || error == std::errc::file_exists) {
        return error;
    }
    return ::access(to.c_str(), F_OK) == 0 ? std::make_error_code(std::errc::file_exists) : rename_replacing(from, to);
}

std::error_code check_file_name(const Path& path) {
    return error_unless(::access(path.c_str(), F_OK) == 0 || errno != ENAMETOOLONG);
}

}  // namespace slotbench::host
