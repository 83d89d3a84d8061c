#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <exception>
#include <set>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/net_commands.hpp"
#include "slotbench/host/machine.hpp"
#include "slotbench/report/net_summary.hpp"

namespace slotbench::cli {
namespace {

/// A line for each path that failed. Returns whether there was any.
bool print_net_failures(const results::Result& result) {
    std::set<std::string> paths;
    const auto print_first = [&](const std::string& path, const auto& outcome) {
        if (outcome.status == results::Status::failed && paths.insert(path).second) {
            print_problem(fmt::format("{}: {}.", path, outcome.reason));
        }
    };
    for (const auto& benchmark : result.benchmarks) {
        print_first(benchmark.path, benchmark);
        for (const auto& point : benchmark.points) {
            print_first(benchmark.path, point);
        }
    }
    return !paths.empty();
}

}  // namespace

CLI::Option* add_seconds_option(CLI::App& command, const char* flag, std::function<void(host::Seconds)> store,
                                host::Seconds least, host::Seconds most, const char* help) {
    const auto read = [=, store = std::move(store)](const std::string& text) {
        double value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        const bool in_range = value >= least.count() && value <= most.count();
        if (error != std::errc{} || end != text.data() + text.size() || !in_range) {
            throw CLI::ValidationError(flag,
                                       fmt::format("give seconds from {:g} to {:g}", least.count(), most.count()));
        }
        store(host::Seconds(value));
    };
    return command.add_option_function<std::string>(flag, read, help)->type_name("SECONDS");
}

CLI::Option* add_count_option(CLI::App& command, const char* flag, std::function<void(std::uint16_t)> store,
                              std::uint16_t least, std::uint16_t most, const std::string& help) {
    const auto read = [=, store = std::move(store)](const std::string& text) {
        const auto value = parse_integer<std::uint16_t>(text);
        if (!value || *value < least || *value > most) {
            throw CLI::ValidationError(flag, fmt::format("give a whole number from {} to {}", least, most));
        }
        store(*value);
    };
    return command.add_option_function<std::string>(flag, read, help)->type_name("N");
}

void add_token_file_option(CLI::App& command, std::optional<std::string>& file) {
    command
        .add_option_function<std::string>(
            "--token-file", [&file](const std::string& name) { file = name; },
            "Read the shared token from this file instead of SLOTBENCH_TOKEN")
        ->type_name("FILE");
}

CLI::Option* add_net_sysfs_option(CLI::App& command, net::SysfsStandIn& sysfs) {
    const auto store = [&sysfs](const std::string& folder) {
        std::error_code ignored;
        if (!std::filesystem::is_directory(sysfs.emplace(host::path_from(folder)), ignored)) {
            throw CLI::ValidationError("--sysfs", folder + " is not a folder");
        }
    };
    return command.add_option_function<std::string>("--sysfs", store, "A stand-in for /sys, debugfs included")
        ->type_name("DIR");
}

results::Result begin_net_result(const OutputChoice& choice, const net::SysfsStandIn& sysfs) {
    auto result = results::begin_result();
    result.platform = host::describe_platform(sysfs);
    choice.apply_names(result.platform);
    if (sysfs) {
        result.source = results::Source::simulated;
        result.warnings.push_back({"simulated", "This is a simulation: the devices are those of a stand-in for /sys."});
    }
    return result;
}

ExitCode record_net_run(const OutputChoice& choice, const std::string& label, results::Result& result,
                        const std::function<void(const net::RunEvents&)>& measure) {
    choice.check_for(result.platform);
    ResultOutput output(choice, label);
    // Stopped, or unable to save: what was measured still reaches the screen. An empty result replaces no file.
    std::exception_ptr trouble;
    const auto attempt = [&](const auto& step) {
        try {
            step();
        } catch (const Error&) {
            if (result.benchmarks.empty()) {
                throw;
            }
            trouble = trouble ? trouble : std::current_exception();
        }
    };
    attempt([&] {
        Progress progress;
        measure({.begin_step = [&](const std::string& step) { progress.begin_step(step); },
                 .show_detail = [&](const std::string& detail) { progress.show_detail(detail); },
                 .remark =
                     [&](const std::string& line) {
                         progress.clear();
                         print_aside(printable(line) + "\n");
                     },
                 .result_grew = [&] { output.save(result); }});
    });
    attempt([&] { output.save(result); });  // before anything is printed, which could fail
    choice.show(report::net_summary(result));
    output.finish(result);
    if (trouble) {
        std::rethrow_exception(trouble);
    }
    return print_net_failures(result) ? ExitCode::failed : ExitCode::done;
}

void add_net_command(CLI::App& app, Action& action) {
    auto* net = app.add_subcommand("net", "Measure transfers between hosts, over an NTB or any other interface");
    net->require_subcommand(1);
    add_net_serve_command(*net, action);
    add_net_run_command(*net, action);
    add_net_ntb_command(*net, action);
}

}  // namespace slotbench::cli
