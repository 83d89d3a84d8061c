#include "slotbench/host/filter.hpp"

#include <array>

#include "slotbench/base/error.hpp"
#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {

std::optional<std::string> filter_through(const std::string& program, std::string_view input) {
    SECURITY_ATTRIBUTES inherited{sizeof(inherited), nullptr, TRUE};
    STARTUPINFOW startup{
        .cb = sizeof(startup), .dwFlags = STARTF_USESTDHANDLES, .hStdError = ::GetStdHandle(STD_ERROR_HANDLE)};
    HANDLE to_child = nullptr;
    HANDLE from_child = nullptr;
    if (::CreatePipe(&startup.hStdInput, &to_child, &inherited, 0) == 0 ||
        ::CreatePipe(&from_child, &startup.hStdOutput, &inherited, 0) == 0) {
        throw Error(ExitCode::failed, "cannot make a pipe to " + program + ".");
    }
    ::SetHandleInformation(to_child, HANDLE_FLAG_INHERIT, 0);
    ::SetHandleInformation(from_child, HANDLE_FLAG_INHERIT, 0);
    auto command = to_utf16(program);
    PROCESS_INFORMATION child{};
    const bool started =
        ::CreateProcessW(nullptr, command.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child) != 0;
    ::CloseHandle(startup.hStdInput);
    ::CloseHandle(startup.hStdOutput);
    const bool sent = started && write_to_handle(to_child, input);
    ::CloseHandle(to_child);
    std::string output;
    std::array<char, 65536> buffer{};
    for (DWORD count = 0;
         ::ReadFile(from_child, buffer.data(), static_cast<DWORD>(buffer.size()), &count, nullptr) != 0;) {
        output.append(buffer.data(), count);
    }
    ::CloseHandle(from_child);
    if (!started) {
        return std::nullopt;
    }
    DWORD status = 1;
    ::WaitForSingleObject(child.hProcess, INFINITE);
    ::GetExitCodeProcess(child.hProcess, &status);
    ::CloseHandle(child.hThread);
    ::CloseHandle(child.hProcess);
    if (status != 0 || !sent) {
        throw Error(ExitCode::failed, program + " failed.");
    }
    return output;
}

}  // namespace slotbench::host
