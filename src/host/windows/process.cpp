#include "slotbench/host/process.hpp"

#include "slotbench/host/windows_calls.hpp"

// clang-format off
#include <mmsystem.h>
// clang-format on

#include <atomic>

// The C runtime's own parser of the command line, which no header declares.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the runtime's
extern "C" int __wgetmainargs(int* count, wchar_t*** arguments, wchar_t*** environment, int expand_wildcards,
                              int* startup);

namespace slotbench::host {
namespace {

std::atomic<ExitCode> requested_stop{ExitCode::done};

BOOL WINAPI note_console_event(DWORD event) {
    const bool by_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    requested_stop = by_key ? ExitCode::interrupted : ExitCode::terminated;
    if (!by_key) {
        ::Sleep(INFINITE);  // returning would end the process at once; Windows allows it a few seconds to save
    }
    return TRUE;
}

}  // namespace

std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
    ::SetConsoleCtrlHandler(note_console_event, TRUE);
    ::SetErrorMode(SEM_FAILCRITICALERRORS);  // an empty drive is an error message, not a dialog
    ::timeBeginPeriod(1);                    // or the shortest sleep is 15.6 ms
    int count = 0;
    int startup = 0;
    wchar_t** wide = nullptr;
    wchar_t** environment = nullptr;
    __wgetmainargs(&count, &wide, &environment, 1, &startup);  // Windows shells leave *.json to the program
    std::vector<std::string> arguments;
    for (int index = 1; index < count; ++index) {
        arguments.push_back(to_utf8(wide[index]));
    }
    return arguments;
}

std::optional<ExitCode> stop_request() {
    const ExitCode code = requested_stop;
    return code == ExitCode::done ? std::nullopt : std::optional(code);
}

std::optional<std::string> environment_variable(const char* name) {
    const auto wide_name = to_utf16(name);
    std::wstring value(::GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0), L'\0');
    value.resize(::GetEnvironmentVariableW(wide_name.c_str(), value.data(), static_cast<DWORD>(value.size())));
    return value.empty() ? std::nullopt : std::optional(to_utf8(value));
}

bool is_in_environment(const char* name) {
    return ::GetEnvironmentVariableW(to_utf16(name).c_str(), nullptr, 0) != 0;
}

void enter_program_folder() {
    std::wstring program(32768, L'\0');
    program.resize(::GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
    ::SetCurrentDirectoryW(program.substr(0, program.find_last_of(L'\\') + 1).c_str());
}

}  // namespace slotbench::host
