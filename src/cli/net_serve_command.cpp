#include <fmt/format.h>

#include <memory>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/net_commands.hpp"
#include "slotbench/net/server.hpp"
#include "slotbench/net/token.hpp"

namespace slotbench::cli {
namespace {

struct NetServeArguments {
    net::ServerSettings settings;
    std::optional<std::string> bind;
    std::optional<std::string> token_file;
};

ExitCode serve_net(const NetServeArguments& arguments) {
    constexpr std::size_t shortest_safe_token = 16;
    auto settings = arguments.settings;
    if (arguments.bind) {
        settings.endpoint = net::parse_endpoint(*arguments.bind, settings.endpoint.port);
    }
    settings.token = net::read_token(arguments.token_file);
    settings.log = [](const std::string& line) { print_aside(printable(line) + "\n"); };
    net::Server server(settings);
    print(fmt::format("Listening on {}\n", server.endpoint().text()));
    if (settings.token && settings.token->size() < shortest_safe_token) {
        print_aside(fmt::format("The token is short enough to guess. Use {} or more random characters.\n",
                                shortest_safe_token));
    }
    server.run();
    return ExitCode::done;
}

}  // namespace

void add_net_serve_command(CLI::App& net, Action& action) {
    const auto arguments = std::make_shared<NetServeArguments>();
    auto& settings = arguments->settings;
    auto* command = net.add_subcommand("serve", "Answer `net run` from another host");
    command
        ->add_option_function<std::string>(
            "--bind", [&bind = arguments->bind](const std::string& address) { bind = address; },
            "Listen here instead of on 127.0.0.1; any address but loopback needs a token")
        ->type_name("ADDRESS");
    add_count_option(
        *command, "--port", [&settings](std::uint16_t port) { settings.endpoint.port = port; }, 0, UINT16_MAX,
        fmt::format("Listen on this port; 0 is any that is free (default: {})", net::default_port));
    command->add_flag("--once", settings.once, "End after one `net run`");
    add_token_file_option(*command, arguments->token_file);
    add_seconds_option(
        *command, "--timeout", [&settings](host::Seconds time) { settings.timeout = time; }, host::Seconds(0.5),
        host::Seconds(60), "Drop a client that is silent for this long in a greeting or a transfer (default: 10)");
    add_net_sysfs_option(*command, settings.sysfs);
    command->callback([&action, arguments] { action = [arguments] { return serve_net(*arguments); }; });
}

}  // namespace slotbench::cli
