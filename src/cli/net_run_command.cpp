#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "slotbench/cli/net_commands.hpp"
#include "slotbench/net/catalog.hpp"
#include "slotbench/net/sweep.hpp"
#include "slotbench/net/system.hpp"
#include "slotbench/net/token.hpp"

namespace slotbench::cli {
namespace {

struct NetRunArguments {
    net::SweepRequest request;
    std::vector<std::string> peers;
    std::uint16_t port = net::default_port;
    std::vector<std::string> only;
    std::optional<std::string> token_file;
    OutputChoice output;
};

std::vector<net::Kind> net_kinds_named(const std::vector<std::string>& names) {
    const auto catalog = net::catalog();
    std::vector<net::Kind> kinds;
    for (const auto& name : names) {
        const auto* found = std::ranges::find(catalog, name, &net::CatalogEntry::name);
        if (found == catalog.end()) {
            throw Error(ExitCode::bad_input,
                        fmt::format("--only takes net-stream, net-round-trip or net-raw, and not '{}'.", name));
        }
        if (const auto kind = static_cast<net::Kind>(found - catalog.begin()); std::ranges::count(kinds, kind) == 0) {
            kinds.push_back(kind);
        }
    }
    return kinds;
}

net::SweepRequest net_request_from(const NetRunArguments& arguments) {
    auto request = arguments.request;
    for (const auto& peer : arguments.peers) {
        request.peers.push_back(net::parse_endpoint(peer, arguments.port));
    }
    if (!request.sizes_bytes.empty() && request.sizes_bytes.back() > net::max_message_bytes) {
        throw Error(ExitCode::bad_input, fmt::format("a message holds at most {}. Give smaller --sizes.",
                                                     format_size(net::max_message_bytes)));
    }
    if (!arguments.only.empty()) {
        request.kinds = net_kinds_named(arguments.only);
    }
    request.token = net::read_token(arguments.token_file);
    return request;
}

ExitCode run_net(const NetRunArguments& arguments) {
    const auto request = net_request_from(arguments);
    arguments.output.check();
    auto result = begin_net_result(arguments.output, request.sysfs);
    result.seed = net::random_value<std::uint32_t>();
    result.options.quick = request.quick;
    result.options.no_delay = request.no_delay ? std::optional(true) : std::nullopt;
    if (request.duration) {
        result.options.duration_s = request.duration->count();
    }
    result.options.sizes_bytes = request.sizes_bytes;
    if (request.peers.empty()) {
        result.warnings.push_back({"loopback_only",
                                   "Only loopback was measured, so no PCIe link was crossed. Start `slotbench net "
                                   "serve` on another host and name it as a peer."});
    }
    return record_net_run(arguments.output, "net", result,
                          [&](const net::RunEvents& events) { net::run_sweep(request, result, events); });
}

}  // namespace

void add_net_run_command(CLI::App& net, Action& action) {
    const auto arguments = std::make_shared<NetRunArguments>();
    auto& request = arguments->request;
    auto* command = net.add_subcommand("run", "Measure loopback, each peer alone, and then all peers at once");
    command->add_option("peers", arguments->peers, "Hosts that run `net serve`: HOST, HOST:PORT or [IPV6]:PORT")
        ->type_name("PEER");
    add_count_option(
        *command, "--port", [&port = arguments->port](std::uint16_t value) { port = value; }, 1, UINT16_MAX,
        fmt::format("The port of the peers that name none (default: {})", net::default_port));
    command
        ->add_option_function<std::string>(
            "--sizes", [&request](const std::string& list) { request.sizes_bytes = parse_size_list(list); },
            "Message sizes, as in 512,4K or 512..64K (the default)")
        ->type_name("LIST");
    command->add_flag("--quick", request.quick, "Measure the headlines alone");
    command->add_flag("--reverse", request.reverse, "Have the server send, and ask the round trips");
    command->add_option("--only", arguments->only, "Run these of net-stream, net-round-trip and net-raw")
        ->type_name("NAME,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    command->add_flag("--no-delay", request.no_delay, "Set TCP_NODELAY on net-stream, so that fewer messages merge");
    add_seconds_option(
        *command, "--duration", [&request](host::Seconds time) { request.duration = time; }, net::min_duration,
        net::max_duration, "Time each point for this long (default: 1 for a headline, 0.35 for the rest)");
    add_seconds_option(
        *command, "--timeout", [&request](host::Seconds time) { request.timeout = time; }, host::Seconds(0.5),
        host::Seconds(60), "Give up on a peer that is silent for this long (default: 10)");
    add_token_file_option(*command, arguments->token_file);
    add_output_options(*command, arguments->output);
    add_net_sysfs_option(*command, request.sysfs);
    command->callback([&action, arguments] { action = [arguments] { return run_net(*arguments); }; });
}

}  // namespace slotbench::cli
