#pragma once

#include <CLI/CLI.hpp>

#include <functional>
#include <optional>
#include <string>

#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/result_output.hpp"
#include "slotbench/host/clocks.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/run_events.hpp"

// The subcommands of `slotbench net`, and what they share.

namespace slotbench::cli {

void add_net_serve_command(CLI::App& net, Action& action);
void add_net_run_command(CLI::App& net, Action& action);
void add_net_ntb_command(CLI::App& net, Action& action);

CLI::Option* add_seconds_option(CLI::App& command, const char* flag, std::function<void(host::Seconds)> store,
                                host::Seconds least, host::Seconds most, const char* help);
/// A whole number in decimal; CLI11 alone would read 010 as eight.
CLI::Option* add_count_option(CLI::App& command, const char* flag, std::function<void(std::uint16_t)> store,
                              std::uint16_t least, std::uint16_t most, const std::string& help);
void add_token_file_option(CLI::App& command, std::optional<std::string>& file);
CLI::Option* add_net_sysfs_option(CLI::App& command, net::SysfsStandIn& sysfs);

/// An empty result for this machine, marked as simulated if sysfs is a stand-in.
results::Result begin_net_result(const OutputChoice& choice, const net::SysfsStandIn& sysfs);

/// Runs `measure`, which adds to the result, saving as it goes. Then shows the summary and any failures, also after
/// Ctrl-C.
ExitCode record_net_run(const OutputChoice& choice, const std::string& label, results::Result& result,
                        const std::function<void(const net::RunEvents&)>& measure);

}  // namespace slotbench::cli
