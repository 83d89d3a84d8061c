#pragma once

#include <CLI/CLI.hpp>

#include <functional>

#include "slotbench/base/error.hpp"

namespace slotbench::cli {

/// What to do once the arguments have been parsed. A command sets it from its callback.
using Action = std::function<ExitCode()>;

void add_run_command(CLI::App& app, Action& action);
void add_check_command(CLI::App& app, Action& action);
void add_list_command(CLI::App& app, Action& action);
void add_explain_command(CLI::App& app, Action& action);
void add_devices_command(CLI::App& app, Action& action);
void add_topology_command(CLI::App& app, Action& action);
void add_compare_command(CLI::App& app, Action& action);
void add_report_command(CLI::App& app, Action& action);
void add_label_command(CLI::App& app, Action& action);
void add_direct_copies_command(CLI::App& app, Action& action);
void add_net_command(CLI::App& app, Action& action);

/// Sorts the flags of every command into groups, adds examples, and fits the help to the window.
void arrange_help(CLI::App& app);

}  // namespace slotbench::cli
