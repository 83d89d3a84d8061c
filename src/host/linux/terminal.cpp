#include "slotbench/host/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "slotbench/host/process.hpp"

namespace slotbench::host {
namespace {

int descriptor_of(Stream stream) {
    return stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO;
}

}  // namespace

bool is_terminal(Stream stream) {
    return ::isatty(descriptor_of(stream)) == 1 && environment_variable("TERM") != "dumb";
}

std::size_t window_columns(Stream stream) {
    winsize size{};
    return ::ioctl(descriptor_of(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool write_text(Stream stream, std::string_view text) {
    while (!text.empty()) {
        const auto written = ::write(descriptor_of(stream), text.data(), text.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        text.remove_prefix(written > 0 ? static_cast<std::size_t>(written) : 0);
    }
    return true;
}

bool has_own_window() {
    return false;
}

void wait_for_enter() {
    std::getchar();
}

}  // namespace slotbench::host
