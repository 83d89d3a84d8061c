#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "slotbench/base/version.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/manual.hpp"
#include "slotbench/gpu/device.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/host/terminal.hpp"

namespace slotbench::cli {
namespace {

/// `slotbench` and `slotbench --quick` mean `slotbench run`.
bool implies_run(const std::vector<std::string>& arguments) {
    if (arguments.empty()) {
        return true;
    }
    const auto& first = arguments.front();
    return first.starts_with('-') && first != "-h" && first != "--help" && first != "--version";
}

ExitCode dispatch(std::vector<std::string> arguments) {
    CLI::App app("slotbench measures what a PCIe slot costs. With no command it does `run`.", "slotbench");
    app.set_version_flag("--version", fmt::format("slotbench {} (commit {})", version(), commit().value_or("unknown")));
    app.allow_windows_style_options(false);
    app.require_subcommand(0, 1);
    Action action;
    for (const auto add : {add_run_command, add_check_command, add_list_command, add_explain_command,
                           add_devices_command, add_topology_command, add_compare_command, add_report_command,
                           add_label_command, add_net_command, add_direct_copies_command, add_manual_command}) {
        add(app, action);
    }
    arrange_help(app);
    if (!arguments.empty() && arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    } else if (implies_run(arguments)) {
        arguments.insert(arguments.begin(), "run");
    }
    const auto first = arguments.front();
    std::ranges::reverse(arguments);  // as CLI11 wants them
    try {
        app.parse(arguments);
    } catch (const CLI::CallForVersion& request) {
        print(std::string(request.what()) + "\n");
        return ExitCode::done;
    } catch (const CLI::Success&) {
        print(app.help());
        return ExitCode::done;
    } catch (const CLI::ParseError& error) {
        if (!app.get_subcommands().empty()) {
            const auto inner = app.get_subcommands().front()->get_subcommands();
            throw Error(ExitCode::bad_input, fmt::format("{}. See `slotbench {}{} --help`.", error.what(), first,
                                                         inner.empty() ? "" : " " + inner.front()->get_name()));
        }
    }
    if (!action) {
        throw Error(ExitCode::bad_input, fmt::format("there is no command '{}'. See `slotbench --help`; to name a "
                                                     "benchmark, use `slotbench run NAME`.",
                                                     first));
    }
    try {
        return action();
    } catch (const std::bad_alloc&) {
        const bool reads_files = first == "compare" || first == "report";
        throw Error(ExitCode::failed, std::string("out of memory.") + (reads_files      ? " Name fewer files."
                                                                       : first == "run" ? " Try smaller --sizes."
                                                                                        : ""));
    }
}

ExitCode run_and_report(const std::vector<std::string>& arguments) {
    try {
        return dispatch(arguments);
    } catch (const Error& error) {
        print_problem(error.what());
        return error.code();
    } catch (const std::exception& error) {
        print_problem(error.what());
    }
    return ExitCode::failed;
}

/// After a double-click the working folder is anybody's guess, and the window would close on the result.
ExitCode run_program(int argc, char** argv) {
    const auto arguments = host::start_process(argc, argv);
    const bool double_clicked = arguments.empty() && host::has_own_window();
    if (double_clicked) {
        host::enter_program_folder();
    }
    const auto code = run_and_report(arguments);
    if (double_clicked && code != ExitCode::terminated) {
        print_aside("\nPress Enter to close this window.\n");
        host::wait_for_enter();
    }
    return code;
}

}  // namespace
}  // namespace slotbench::cli

int main(int argc, char** argv) {
    const auto code = static_cast<int>(slotbench::cli::run_program(argc, argv));
    if (slotbench::gpu::a_driver_is_stuck()) {
        std::fflush(nullptr);
        std::_Exit(code);
    }
    return code;
}
