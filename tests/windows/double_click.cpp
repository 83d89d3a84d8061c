// Starts a program as Explorer does, in a console of its own, and acts the user: presses Ctrl-C once the screen shows
// a cue, and Enter when asked to. Prints the screen, and exits with the program's code.
// Usage: double_click PROGRAM CUE

#ifdef _WIN32

#include <string>

#include "slotbench/host/process.hpp"
#include "slotbench/host/windows_calls.hpp"

namespace {

HANDLE open_console(const wchar_t* name) {
    return ::CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr, OPEN_EXISTING,
                         0, nullptr);
}

std::string screen_text() {
    auto* screen = open_console(L"CONOUT$");
    CONSOLE_SCREEN_BUFFER_INFO shape{};
    ::GetConsoleScreenBufferInfo(screen, &shape);
    std::wstring text(static_cast<std::size_t>(shape.dwSize.X * (shape.dwCursorPosition.Y + 1)), L' ');
    DWORD count = 0;
    ::ReadConsoleOutputCharacterW(screen, text.data(), static_cast<DWORD>(text.size()), {0, 0}, &count);
    ::CloseHandle(screen);
    return slotbench::host::to_utf8(text);
}

/// False if the program ended first, or never showed it.
bool wait_for_text(HANDLE program, const std::string& text) {
    for (int tries = 0; tries < 1800 && ::WaitForSingleObject(program, 100) == WAIT_TIMEOUT; ++tries) {
        if (screen_text().find(text) != std::string::npos) {
            return true;
        }
    }
    return false;
}

void press_enter() {
    INPUT_RECORD key{.EventType = KEY_EVENT};
    key.Event.KeyEvent = {.bKeyDown = TRUE, .wRepeatCount = 1, .wVirtualKeyCode = VK_RETURN, .uChar = {L'\r'}};
    auto* keyboard = open_console(L"CONIN$");
    DWORD count = 0;
    ::WriteConsoleInputW(keyboard, &key, 1, &count);
    ::CloseHandle(keyboard);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): a crash fails the test, as it should
int main(int argc, char** argv) {
    using namespace slotbench::host;
    constexpr int went_wrong = 99;
    const auto arguments = start_process(argc, argv);  // so that this process outlives the Ctrl-C
    auto* out = ::GetStdHandle(STD_OUTPUT_HANDLE);
    const auto path = path_from(arguments.at(0));
    STARTUPINFOW startup{.cb = sizeof startup};
    PROCESS_INFORMATION program{};
    if (::CreateProcessW(path.c_str(), nullptr, nullptr, nullptr, FALSE, CREATE_NEW_CONSOLE, nullptr, nullptr, &startup,
                         &program) == 0) {
        return went_wrong;
    }
    // Joining the console before the program has looked at it would make it look like a shell's.
    for (int tries = 0; tries < 600 && !exists(path.parent_path() / "results"); ++tries) {
        ::Sleep(100);
    }
    ::FreeConsole();
    bool stayed = ::AttachConsole(program.dwProcessId) != 0 && wait_for_text(program.hProcess, arguments.at(1)) &&
                  ::GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) != 0 && wait_for_text(program.hProcess, "Press Enter");
    stayed = stayed && ::WaitForSingleObject(program.hProcess, 500) == WAIT_TIMEOUT;
    write_to_handle(out, screen_text());
    for (int tries = 0; stayed && tries < 100 && ::WaitForSingleObject(program.hProcess, 200) == WAIT_TIMEOUT;
         ++tries) {
        press_enter();
    }
    DWORD code = STILL_ACTIVE;
    ::GetExitCodeProcess(program.hProcess, &code);
    ::TerminateProcess(program.hProcess, went_wrong);
    return stayed && code != STILL_ACTIVE ? static_cast<int>(code) : went_wrong;
}

#endif
