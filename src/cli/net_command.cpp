#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <memory>

#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_output.hpp"
#include "slotbench/net/ntb_perf.hpp"
#include "slotbench/net/server.hpp"
#include "slotbench/net/sweep.hpp"
#include "slotbench/net/token.hpp"
#include "slotbench/report/screens.hpp"

namespace slotbench::cli {
namespace {

using NetPort = std::uint16_t;

void add_token_file_option(CLI::App& command, std::optional<std::string>& file) {
    command.add_option("--token-file", file, "Read the shared token from this file instead of SLOTBENCH_TOKEN")
        ->type_name("FILE")
        ->check(not_blank());
}

CLI::Option* add_net_sysfs_option(CLI::App& command, net::SysfsStandIn& sysfs) {
    const auto store = [&sysfs](const std::string& folder) {
        if (std::error_code ignored; !std::filesystem::is_directory(sysfs.emplace(host::path_from(folder)), ignored)) {
            throw CLI::ValidationError("--sysfs", folder + " is not a folder");
        }
    };
    return command.add_option_function<std::string>("--sysfs", store, "A stand-in for /sys, debugfs included")
        ->type_name("DIR");
}

void print_net_remark(const std::string& line) {
    print_aside(printable(line) + "\n");
}

/// Runs `measure`, which adds to the result, and saves as it goes. After Ctrl-C or a failure to save, what was
/// measured still reaches the screen. An empty result replaces no file.
ExitCode record_net_run(const OutputChoice& choice, const std::string& label, results::Result result,
                        const std::function<void(results::Result&, const net::RunEvents&)>& measure) {
    choice.apply_names(result.platform);
    choice.check();
    choice.check_for(result.platform);
    ResultOutput output(choice, label);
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
        measure(result, {.begin_step = [&](const std::string& step) { progress.begin_step(step); },
                         .show_detail = [&](const std::string& detail) { progress.show_detail(detail); },
                         .remark =
                             [&](const std::string& line) {
                                 progress.clear();
                                 print_net_remark(line);
                             },
                         .result_grew = [&] { output.save(result); }});
    });
    attempt([&] { output.save(result); });  // before anything is printed, which could fail
    choice.show(report::net_summary(choice.terminal(), result));
    output.finish(result);
    if (trouble) {
        std::rethrow_exception(trouble);
    }
    const auto failures = net::failed_paths(result);
    std::ranges::for_each(failures, print_problem);
    return failures.empty() ? ExitCode::done : ExitCode::failed;
}

void add_net_serve_command(CLI::App& parent, Action& action) {
    struct Arguments : net::ServerSettings {
        std::optional<std::string> bind, token_file;
    };
    const auto given = std::make_shared<Arguments>();
    auto* command = parent.add_subcommand("serve", "Answer `net run` from another host");
    command
        ->add_option("--bind", given->bind,
                     "Listen here instead of on 127.0.0.1; any address but loopback needs a token")
        ->type_name("ADDRESS")
        ->check(not_blank());
    command
        ->add_option("--port", given->endpoint.port,
                     fmt::format("Listen on this port; 0 is any that is free (default: {})", net::default_port))
        ->type_name("N")
        ->transform(number_between<NetPort>(0));
    command->add_flag("--once", given->once, "End after one `net run`");
    add_token_file_option(*command, given->token_file);
    command
        ->add_option("--timeout", given->timeout,
                     "Drop a client that is silent for this long in a greeting or a transfer (default: 10)")
        ->type_name("SECONDS")
        ->transform(number_between(0.5, 60.0));
    add_net_sysfs_option(*command, given->sysfs);
    const auto serve = [given] {
        given->endpoint = net::parse_endpoint(given->bind.value_or(given->endpoint.host), given->endpoint.port);
        given->token = net::read_token(given->token_file);
        given->log = print_net_remark;
        net::Server server(*given);
        print(fmt::format("Listening on {}\n", server.endpoint().text()));
        server.run();
        return ExitCode::done;
    };
    command->callback([&action, serve] { action = serve; });
}

void add_net_run_command(CLI::App& parent, Action& action) {
    struct Arguments : net::SweepRequest {
        std::vector<std::string> hosts;
        NetPort port = net::default_port;
        std::optional<std::string> token_file;
        OutputChoice output;
    };
    const auto given = std::make_shared<Arguments>();
    auto* command = parent.add_subcommand("run", "Measure loopback, each peer alone, and then all peers at once");
    command->add_option("peers", given->hosts, "Hosts that run `net serve`: HOST, HOST:PORT or [IPV6]:PORT")
        ->type_name("PEER");
    command
        ->add_option("--port", given->port,
                     fmt::format("The port of the peers that name none (default: {})", net::default_port))
        ->type_name("N")
        ->transform(number_between<NetPort>(1));
    const auto read_sizes = [given](const std::string& list) { given->sizes_bytes = net::parse_message_sizes(list); };
    command
        ->add_option_function<std::string>("--sizes", read_sizes,
                                           "Message sizes, as in 512,4K or 512..64K (the default)")
        ->type_name("LIST");
    command->add_flag("--quick", given->quick, "Measure the headlines alone");
    command->add_flag("--reverse", given->reverse, "Have the server send, and ask the round trips");
    const auto read_names = [given](const std::vector<std::string>& names) { given->kinds = net::kinds_named(names); };
    command
        ->add_option_function<std::vector<std::string>>("--only", read_names,
                                                        "Run these of net-stream, net-round-trip and net-raw")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command->add_flag("--no-delay", given->no_delay, "Set TCP_NODELAY on net-stream, so that fewer messages merge");
    command
        ->add_option("--duration", given->duration,
                     "Time each point for this long (default: 1 for a headline, 0.35 for the rest)")
        ->type_name("SECONDS")
        ->transform(number_between(net::min_duration.count(), net::max_duration.count()));
    command->add_option("--timeout", given->timeout, "Give up on a peer that is silent for this long (default: 10)")
        ->type_name("SECONDS")
        ->transform(number_between(0.5, 60.0));
    add_token_file_option(*command, given->token_file);
    add_output_options(*command, given->output);
    add_net_sysfs_option(*command, given->sysfs);
    const auto run = [given] {
        for (const auto& peer : given->hosts) {
            given->peers.push_back(net::parse_endpoint(peer, given->port));
        }
        given->token = net::read_token(given->token_file);
        return record_net_run(given->output, "net", net::begin_result(given->sysfs),
                              std::bind_front(net::run_sweep, *given));
    };
    command->callback([&action, run] { action = run; });
}

void add_net_ntb_command(CLI::App& parent, Action& action) {
    struct Arguments : net::NtbRequest {
        std::optional<std::string> import_file;
        OutputChoice output;
    };
    const auto given = std::make_shared<Arguments>();
    auto* command = parent.add_subcommand("ntb", "Drive Linux's ntb_perf module, with DMA off and on");
    auto* import =
        command->add_option("--import", given->import_file, "Read saved output of ntb_perf instead of running it");
    import->type_name("FILE")->check(not_blank());
    command->add_option("--device", given->device, "The NTB's PCI address, where there are several")
        ->type_name("ADDRESS")
        ->check(not_blank())
        ->excludes(import);
    command->add_option("--peer", given->peer, "Only the peer with this index, from 0 (default: each in turn)")
        ->type_name("N")
        ->transform(number_between<std::uint16_t>(0))
        ->excludes(import);
    const auto read_sizes = [given](const std::string& list) { given->chunks_bytes = net::parse_chunk_sizes(list); };
    command
        ->add_option_function<std::string>("--sizes", read_sizes,
                                           "Chunk sizes, which are powers of two (default: 512..1M)")
        ->type_name("LIST")
        ->excludes(import);
    command->add_option("--repeats", given->repeats, "Tests for each point (default: 5)")
        ->type_name("N")
        ->transform(number_between(1, 1000))
        ->excludes(import);
    command->add_option("--timeout", given->timeout, "Give up on a test that takes longer (default: 30)")
        ->type_name("SECONDS")
        ->transform(number_between(0.1, 3600.0))
        ->excludes(import);
    add_net_sysfs_option(*command, given->sysfs)->excludes(import);
    add_output_options(*command, given->output);
    const auto run = [given] {
        if (given->import_file) {
            return record_net_run(given->output, "ntb", net::import_ntb_perf(*given->import_file),
                                  [](auto&&... /*unused*/) {});
        }
        return record_net_run(given->output, "ntb", net::begin_result(given->sysfs),
                              std::bind_front(net::run_ntb_perf, *given));
    };
    command->callback([&action, run] { action = run; });
}

}  // namespace

void add_net_command(CLI::App& app, Action& action) {
    auto* net = app.add_subcommand("net", "Measure transfers between hosts, over an NTB or any other interface");
    net->require_subcommand(1);
    add_net_serve_command(*net, action);
    add_net_run_command(*net, action);
    add_net_ntb_command(*net, action);
}

}  // namespace slotbench::cli
