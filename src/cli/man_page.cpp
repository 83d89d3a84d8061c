#include <fmt/format.h>

#include "slotbench/base/text.hpp"
#include "slotbench/base/version.hpp"
#include "slotbench/cli/manual.hpp"

namespace slotbench::cli {
namespace {

constexpr const char* man_opening = R"(.SH NAME
slotbench \- measure what a PCIe slot costs
.SH SYNOPSIS
.B slotbench
.RI [ COMMAND "] [" OPTION ...]
.SH DESCRIPTION
Run it with a GPU in one slot, move the card, run it again, and it gives the difference with its error.
It works out what each slot hangs on.
With no command it does
.BR run .
)";

constexpr const char* man_closing = R"(.SH EXIT STATUS
.TP
.B 0
Done, skips included.
.TP
.B 1
A measurement or a write failed.
.TP
.B 2
Bad arguments or input.
.TP
.B 3
No usable device.
.TP
.B 4
A limit or an expectation was missed, or
.B check
found a fault.
.TP
.B 5
.B check
found no fault, but could not judge everything.
.TP
.BR 130 ", " 143
Interrupted, or terminated. What was finished is saved.
.SH ENVIRONMENT
.TP
.BR NO_COLOR ", " COLUMNS
Turn colour off, and set the width of the text.
.TP
.B SLOTBENCH_TOKEN
The token that both ends of
.B net
share.
.TP
.B SLOTBENCH_PCI_IDS
A pci.ids file to take device names from.
.SH FILES
.TP
.I results/PLATFORM/SLOT\-TIME.json
Where a run is saved.
.TP
.I PREFIX/share/slotbench/schema.json
The format of a result.
.TP
.I PREFIX/share/doc/slotbench
The manual and the licence notices.
)";

/// One line of roff that prints the text as it is.
std::string roff_text(std::string_view text) {
    std::string escaped = "\\&";
    for (const char c : text) {
        if (c == '\\' || c == '-') {
            escaped += c == '-' ? "\\-" : "\\e";
        } else {
            escaped += c == '\n' ? ' ' : c;
        }
    }
    return escaped;
}

std::string man_option(const CLI::Option& option) {
    const auto value = value_name(option);
    return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff_text(shown_name(option)),
                       value.empty() ? "" : " \\fI" + roff_text(value) + "\\fR", roff_text(option.get_description()));
}

}  // namespace

std::string man_page(const std::vector<NamedCommand>& commands) {
    auto page = fmt::format(".TH SLOTBENCH 1 \"\" \"slotbench {}\" \"User Commands\"\n{}", version(), man_opening);
    for (const auto& command : commands) {
        const bool is_program = &command == &commands.front();
        if (!is_program) {
            page += fmt::format(".SS {}\n{}\n", command.name, roff_text(command.app->get_description()));
        }
        for (const auto* option : shown_options(*command.app)) {
            page += is_program || option != command.app->get_help_ptr() ? man_option(*option) : "";
        }
        if (const auto footer = command.app->get_footer(); !footer.empty()) {
            for (const auto paragraph : split(footer, '\n')) {
                page += trim(paragraph).empty() ? "" : ".PP\n" + roff_text(trim(paragraph)) + "\n";
            }
        }
        page += is_program ? ".SH COMMANDS\n" : "";
    }
    return page + man_closing;
}

}  // namespace slotbench::cli
