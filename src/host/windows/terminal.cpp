#include "slotbench/host/terminal.hpp"

#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {
namespace {

HANDLE handle_of(Stream stream) {
    return ::GetStdHandle(stream == Stream::out ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

std::optional<DWORD> console_mode(HANDLE handle) {
    DWORD mode = 0;
    return ::GetConsoleMode(handle, &mode) != 0 ? std::optional(mode) : std::nullopt;
}

}  // namespace

bool is_terminal(Stream stream) {
    const auto mode = console_mode(handle_of(stream));
    // Wine accepts the mode and then prints the escape codes.
    return mode && !wine_version() &&
           ::SetConsoleMode(handle_of(stream), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::size_t window_columns(Stream stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen{};
    // One less than the window has: an older console wraps after a character in the last column.
    return ::GetConsoleScreenBufferInfo(handle_of(stream), &screen) != 0
               ? static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left)
               : 0;
}

bool write_text(Stream stream, std::string_view text) {
    if (!console_mode(handle_of(stream))) {
        return write_to_handle(handle_of(stream), text);
    }
    // As UTF-16, it shows rightly whatever the console's code page.
    const auto wide = to_utf16(text);
    for (std::wstring_view rest = wide; !rest.empty();) {
        DWORD written = 0;
        if (::WriteConsoleW(handle_of(stream), rest.data(), static_cast<DWORD>(rest.size()), &written, nullptr) == 0 ||
            written == 0) {
            return false;
        }
        rest.remove_prefix(written);
    }
    return true;
}

bool has_own_window() {
    DWORD process = 0;
    return console_mode(::GetStdHandle(STD_INPUT_HANDLE)) && console_mode(handle_of(Stream::out)) &&
           ::GetConsoleProcessList(&process, 1) == 1;
}

void wait_for_enter() {
    auto* input = ::GetStdHandle(STD_INPUT_HANDLE);
    ::FlushConsoleInputBuffer(input);  // a key pressed during the run must not close the result
    wchar_t letter = 0;
    DWORD count = 0;
    ::ReadConsoleW(input, &letter, 1, &count, nullptr);
}

}  // namespace slotbench::host
