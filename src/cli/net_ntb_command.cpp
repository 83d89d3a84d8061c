#include <fmt/format.h>

#include <bit>
#include <memory>

#include "slotbench/base/sizes.hpp"
#include "slotbench/cli/net_commands.hpp"
#include "slotbench/net/ntb_perf.hpp"

namespace slotbench::cli {
namespace {

constexpr std::uint64_t largest_ntb_chunk_bytes = std::uint64_t{1} << net::max_chunk_order;

struct NetNtbArguments {
    net::NtbRequest request;
    std::optional<std::string> import_file;
    OutputChoice output;
};

std::vector<std::uint64_t> ntb_chunks_from(const std::string& list) {
    auto sizes = parse_size_list(list);
    for (const auto size : sizes) {
        if (!std::has_single_bit(size) || size > largest_ntb_chunk_bytes) {
            throw Error(ExitCode::bad_input, fmt::format("ntb_perf's chunks are powers of two up to {}, and {} is not.",
                                                         format_size(largest_ntb_chunk_bytes), format_size(size)));
        }
    }
    return sizes;
}

ExitCode import_ntb(const std::string& file, const OutputChoice& output) {
    auto result = results::begin_result();
    result.benchmarks = net::import_ntb_perf(file);
    result.platform.name = "imported";  // the machine that reads the file need not be the one that made it
    output.apply_names(result.platform);
    result.warnings.push_back({"imported",
                               "These figures were read from saved output of ntb_perf, which says nothing of the "
                               "machine or the time. Name them with --platform and --machine."});
    output.check();
    return record_net_run(output, "ntb", result, [](const net::RunEvents& /*events*/) {});
}

ExitCode drive_ntb(net::NtbRequest request, const OutputChoice& output) {
    output.check();
    auto result = begin_net_result(output, request.sysfs);
    result.options.sizes_bytes = request.chunks_bytes;
    if (request.chunks_bytes.empty()) {
        request.chunks_bytes = doubling_sizes(512, largest_ntb_chunk_bytes);
    }
    return record_net_run(output, "ntb", result,
                          [&](const net::RunEvents& events) { net::run_ntb_perf(request, result, events); });
}

}  // namespace

void add_net_ntb_command(CLI::App& net, Action& action) {
    const auto arguments = std::make_shared<NetNtbArguments>();
    auto& request = arguments->request;
    auto* command = net.add_subcommand("ntb", "Drive Linux's ntb_perf module, with DMA off and on");
    const auto add_text = [&](const char* flag, const std::function<void(const std::string&)>& store, const char* type,
                              const char* help) {
        return command->add_option_function<std::string>(flag, store, help)->type_name(type);
    };
    auto* import = add_text(
        "--import", [&file = arguments->import_file](const std::string& name) { file = name; }, "FILE",
        "Read saved output of ntb_perf instead of running it");
    const std::array live_options{
        add_text(
            "--device", [&request](const std::string& address) { request.device = address; }, "ADDRESS",
            "The NTB's PCI address, where there are several"),
        add_count_option(
            *command, "--peer", [&request](std::uint16_t index) { request.peer = index; }, 0, UINT16_MAX,
            "Only the peer with this index, from 0 (default: each in turn)"),
        add_text(
            "--sizes", [&request](const std::string& list) { request.chunks_bytes = ntb_chunks_from(list); }, "LIST",
            "Chunk sizes, which are powers of two (default: 512..1M)"),
        add_count_option(
            *command, "--repeats", [&request](std::uint16_t count) { request.repeats = count; }, 1, 1000,
            "Tests for each point (default: 5)"),
        add_seconds_option(
            *command, "--timeout", [&request](host::Seconds time) { request.timeout = time; }, host::Seconds(0.1),
            host::Seconds(3600), "Give up on a test that takes longer (default: 30)"),
        add_net_sysfs_option(*command, request.sysfs)};
    for (auto* option : live_options) {
        option->excludes(import);
    }
    add_output_options(*command, arguments->output);
    command->callback([&action, arguments] {
        action = [arguments] {
            return arguments->import_file ? import_ntb(*arguments->import_file, arguments->output)
                                          : drive_ntb(arguments->request, arguments->output);
        };
    });
}

}  // namespace slotbench::cli
