#include "../file_primitives.hpp"

#include <algorithm>

#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {
namespace {

std::error_code last_error_unless(bool succeeded) {
    if (succeeded) {
        return {};
    }
    switch (const auto code = ::GetLastError()) {
        case ERROR_FILE_EXISTS:
        case ERROR_ALREADY_EXISTS:
            return std::make_error_code(std::errc::file_exists);
        case ERROR_ACCESS_DENIED:
            return std::make_error_code(std::errc::permission_denied);
        case ERROR_SHARING_VIOLATION:
            return std::make_error_code(std::errc::device_or_resource_busy);
        default:
            return {static_cast<int>(code), std::system_category()};
    }
}

std::error_code open_and_write(const Path& path, DWORD disposition, std::string_view bytes, bool durable) {
    auto* file = ::CreateFileW(path.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, disposition,
                               FILE_ATTRIBUTE_NORMAL, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return last_error_unless(false);
    }
    auto error = last_error_unless(write_to_handle(file, bytes) && (!durable || ::FlushFileBuffers(file) != 0));
    const auto closing = last_error_unless(::CloseHandle(file) != 0);
    return error ? error : closing;
}

/// Virus scanners and indexers hold a new file open for a moment, and until they let go it cannot be renamed.
std::error_code move_patiently(const Path& from, const Path& to, DWORD flags) {
    for (DWORD pause_ms = 5;; pause_ms *= 2) {
        const auto error =
            last_error_unless(::MoveFileExW(from.c_str(), to.c_str(), flags | MOVEFILE_WRITE_THROUGH) != 0);
        const bool held = error == std::errc::permission_denied || error == std::errc::device_or_resource_busy;
        if (!held || pause_ms > 1000) {
            return error;
        }
        ::Sleep(pause_ms);
    }
}

}  // namespace

bool write_to_handle(HANDLE handle, std::string_view bytes) {
    while (!bytes.empty()) {
        DWORD written = 0;
        const auto count = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1U << 24U));
        if (::WriteFile(handle, bytes.data(), count, &written, nullptr) == 0 || written == 0) {
            return false;
        }
        bytes.remove_prefix(written);
    }
    return true;
}

std::error_code write_new_durably(const Path& path, std::string_view bytes, const Path& /*to_replace*/) {
    return open_and_write(path, CREATE_NEW, bytes, !bytes.empty());
}

std::error_code write_to_stream(const Path& path, std::string_view bytes) {
    return open_and_write(path, OPEN_EXISTING, bytes, false);
}

std::error_code rename_replacing(const Path& from, const Path& to) {
    return move_patiently(from, to, MOVEFILE_REPLACE_EXISTING);
}

std::error_code rename_without_replacing(const Path& from, const Path& to) {
    return move_patiently(from, to, 0);
}

std::error_code check_file_name(const Path& path) {
    constexpr std::size_t longest = 255;
    const auto name = path.filename().native();
    if (name.size() > longest) {
        return std::make_error_code(std::errc::filename_too_long);
    }
    // A colon would name a hidden stream of another file.
    const bool forbidden = std::ranges::any_of(name, [](wchar_t letter) {
        return letter < L' ' || std::wstring_view(L"<>:\"|?*").find(letter) != std::wstring_view::npos;
    });
    return forbidden ? std::error_code(ERROR_INVALID_NAME, std::system_category()) : std::error_code{};
}

}  // namespace slotbench::host
