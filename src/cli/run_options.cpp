#include "slotbench/cli/run_options.hpp"

#include <fmt/format.h>

#include <charconv>
#include <random>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/perf_events.hpp"

namespace slotbench::cli {
namespace {

using Text = const std::string&;

[[noreturn]] void reject_run_value(std::string_view flag, Text value, std::string_view wanted) {
    throw Error(ExitCode::bad_input, fmt::format("{} takes {}, not '{}'.", flag, wanted, value));
}

double number_between(std::string_view flag, Text value, double least, double most) {
    const auto digits = trim(std::string_view(value).substr(0, value.ends_with('%') ? value.size() - 1 : value.size()));
    double number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc{} || end != digits.data() + digits.size() || !(number >= least && number <= most)) {
        reject_run_value(flag, value, fmt::format("a number from {} to {}", least, most));
    }
    return number;
}

template <class Integer>
Integer whole_number(std::string_view flag, Text value) {
    const auto number = parse_integer<Integer>(trim(value));
    if (!number) {
        reject_run_value(flag, value, fmt::format("a whole number up to {}", std::numeric_limits<Integer>::max()));
    }
    return *number;
}

std::string either_word(std::string_view flag, Text value, std::string_view first, std::string_view second) {
    auto word = to_lower(value);
    if (word != first && word != second) {
        reject_run_value(flag, value, fmt::format("{} or {}", first, second));
    }
    return word;
}

std::uint32_t parse_stride(Text value) {
    const auto bytes = parse_size(value);
    if (bytes % 4 != 0 || bytes > GiB) {
        reject_run_value("--stride", value, "a multiple of 4 bytes, up to 1 GiB");
    }
    return static_cast<std::uint32_t>(bytes);
}

CLI::Option* add_run_option(CLI::App& command, const char* flag, const char* value_name, const char* help,
                            const std::function<void(Text)>& take) {
    return command.add_option_function<std::string>(flag, take, help)->type_name(value_name)->check(not_blank());
}

void add_method_options(CLI::App& command, results::Options& settings, std::uint64_t& seed) {
    command.add_flag("--quick", settings.quick, "Measure the headlines alone, to the same accuracy");
    add_run_option(command, "--sizes", "LIST", "The curves' sizes, as 4K,1M or 4K..256M",
                   [&](Text value) { settings.sizes_bytes = parse_size_list(value); });
    add_run_option(command, "--precision", "PERCENT", "Sample until the 95 % interval is within this (default 0.5)",
                   [&](Text value) { settings.precision_percent = number_between("--precision", value, 0.001, 100); });
    add_run_option(command, "--stride", "SIZE", "The distance between a latency curve's loads (default 128)",
                   [&](Text value) { settings.stride_bytes = parse_stride(value); });
    add_run_option(command, "--order", "random|linear", "The order of a latency curve's loads", [&](Text value) {
        settings.order = results::from_name<results::ChainOrder>(either_word("--order", value, "random", "linear"));
    });
    add_run_option(command, "--loads", "vector|scalar", "The kind of load in the GPU's chase; they differ on AMD",
                   [&](Text value) {
                       settings.loads =
                           results::from_name<results::LoadKind>(either_word("--loads", value, "vector", "scalar"));
                   });
    seed = std::random_device{}();
    add_run_option(command, "--seed", "N", "Repeat an earlier run's chains and data (default: random)",
                   [&](Text value) { seed = whole_number<std::uint64_t>("--seed", value); });
    auto* kind = add_run_option(
        command, "--host-memory", "cached|write-combined", "The kind of host memory",
        [&](Text value) { settings.host_memory = either_word("--host-memory", value, "cached", "write-combined"); });
    add_run_option(
        command, "--memory-type", "N", "Use exactly this Vulkan memory type as host memory",
        [&](Text value) { settings.host_memory = std::to_string(whole_number<std::uint32_t>("--memory-type", value)); })
        ->excludes(kind);
    command.add_flag_callback(
        "--probes", [&] { settings.probes = true; },
        "Count the CPU's coherence probes during the read bandwidth tests");
    add_run_option(command, "--probe-event", "PMU/TERMS/", "Count this perf event as the probes", [&](Text value) {
        host::parse_event_name(value);
        settings.probes = true;
        settings.probe_event = value;
    });
    add_run_option(command, "--soak", "SECONDS", "Hold checked load in both directions for this long",
                   [&](Text value) { settings.soak_s = number_between("--soak", value, 0.1, 1e6); });
}

}  // namespace

void add_run_options(CLI::App& command, RunOptions& options) {
    command.add_option("BENCHMARK", options.benchmarks,
                       "What to run (default: all but doorbell); see `slotbench list`");
    add_run_option(command, "--device", "D", "An index, a PCI address, part of a name, discrete, software or all",
                   [&](Text value) { options.device = value; });
    add_method_options(command, options.settings, options.seed);
    add_output_options(command, options.output);
    add_run_option(command, "--slot", "LABEL", "Name the slot (default: from what it hangs on)",
                   [&](Text value) { options.claims.label = value; });
    add_run_option(command, "--attachment", "KIND", "State what the slot hangs on, such as cpu or chipset",
                   [&](Text value) { options.claims.attachment = suite::parse_attachment(value); });
    add_run_option(command, "--numa", "NODE|all", "Run on this NUMA node (default: the GPU's own)",
                   [&](Text value) { options.numa = value; });
    add_run_option(command, "--sysfs", "DIR",
                   "Read the slot from this stand-in for /sys; the result is marked simulated",
                   [&](Text value) { options.sysfs = host::path_from(value); });
    add_run_option(command, "--expect-gpus", "N", "Exit 4 unless there are exactly N discrete GPUs",
                   [&](Text value) { options.expected.gpus = suite::parse_expected_gpus(value); });
    add_run_option(command, "--expect-link", "GENxLANES", "Exit 4 if the link under load is below this, such as 5x16",
                   [&](Text value) { options.expected.link = suite::parse_expected_link(value); });
}

}  // namespace slotbench::cli
