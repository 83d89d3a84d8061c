#pragma once

#include <string>
#include <string_view>

#include "slotbench/host/files.hpp"
#include "slotbench/host/terminal.hpp"
#include "slotbench/report/terminal.hpp"

namespace slotbench::cli {

/// As wide as COLUMNS or the window says. Only a terminal gets colour, and not if NO_COLOR is set.
report::Terminal terminal(host::Stream stream = host::Stream::out);

/// Writes to stdout, as it is. Throws Error(failed) if stdout is closed or full.
void print(std::string_view text);

/// Says on stdout where a file was saved, by its whole path.
void print_saved(const host::Path& path);

/// Writes to stderr, as it is.
void print_aside(std::string_view text);

/// One line on stderr after the program's name. Control codes in the message are made harmless.
void print_problem(std::string_view message);

/// A line on stderr that says what is being measured. It is redrawn on a terminal, and elsewhere printed once a step.
class Progress {
public:
    Progress();
    ~Progress() { clear(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    void begin_step(std::string_view step);
    /// What the step is doing now; shown only on a terminal.
    void show_detail(std::string_view detail);
    void clear();

private:
    bool moves_;
    bool drawn_ = false;
    std::string step_;
};

}  // namespace slotbench::cli
