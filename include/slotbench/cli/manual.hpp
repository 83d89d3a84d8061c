#pragma once

#include <string>
#include <vector>

#include "slotbench/cli/commands.hpp"

// The man page and the bash completion are written from the options themselves, so they cannot drift from --help.

namespace slotbench::cli {

struct NamedCommand {
    std::string name;  ///< "slotbench net run"
    const CLI::App* app = nullptr;
};

/// What --help shows of a command.
std::vector<const CLI::App*> shown_subcommands(const CLI::App& command);
std::vector<const CLI::Option*> shown_options(const CLI::App& command);

/// "--slot", or an argument's name.
std::string shown_name(const CLI::Option& option);
/// "LABEL". Empty for an argument, and for a flag that takes no value.
std::string value_name(const CLI::Option& option);

/// `commands` starts with the program itself.
std::string man_page(const std::vector<NamedCommand>& commands);
std::string bash_completion(const std::vector<NamedCommand>& commands);

/// Adds `manual man|bash`, for the build's use. --help does not show it.
void add_manual_command(CLI::App& app, Action& action);

}  // namespace slotbench::cli
