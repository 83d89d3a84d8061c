#include "slotbench/cli/console.hpp"

#include <fmt/format.h>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::cli {

report::Terminal terminal(host::Stream stream) {
    report::Terminal shown{.colour = host::is_terminal(stream) && !host::environment_variable("NO_COLOR")};
    const auto columns = parse_integer<std::size_t>(host::environment_variable("COLUMNS").value_or(""))
                             .value_or(host::window_columns(stream));
    shown.width = columns > 0 ? columns : shown.width;
    return shown;
}

void print(std::string_view text) {
    if (!host::write_text(host::Stream::out, text)) {
        throw Error(ExitCode::failed, "cannot write to standard output: it is closed or its disk is full.");
    }
}

void print_saved(const host::Path& path) {
    print("Saved " + printable(host::path_text(std::filesystem::absolute(path).lexically_normal())) + "\n");
}

void print_aside(std::string_view text) {
    host::write_text(host::Stream::err, text);
}

void print_problem(std::string_view message) {
    print_aside("slotbench: " + printable(message) + "\n");
}

Progress::Progress() : moves_(host::is_terminal(host::Stream::err)) {}

void Progress::begin_step(std::string_view step) {
    step_ = printable(step);
    if (moves_) {
        show_detail("");
    } else {
        print_aside(step_ + "\n");
    }
}

void Progress::show_detail(std::string_view detail) {
    if (moves_) {
        print_aside(
            fmt::format("\r\x1b[K{:.{}}", step_ + "  " + printable(detail), terminal(host::Stream::err).width - 1));
        drawn_ = true;
    }
}

void Progress::clear() {
    if (drawn_) {
        print_aside("\r\x1b[K");
        drawn_ = false;
    }
}

}  // namespace slotbench::cli
