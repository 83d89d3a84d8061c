#include "slotbench/cli/run_options.hpp"

#include <fmt/ranges.h>

#include <random>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/perf_events.hpp"

namespace slotbench::cli {
namespace {

using Text = const std::string&;

CLI::Option* add_text(CLI::App& command, const char* flag, const char* value_name, const char* help,
                      const std::function<void(Text)>& take) {
    return command.add_option_function<std::string>(flag, take, help)->type_name(value_name)->check(not_blank());
}

/// A flag that takes one of an enum's names.
template <class Enum>
CLI::Option* add_word(CLI::App& command, const char* flag, const char* help, std::optional<Enum>& target) {
    std::vector<std::string_view> words;
    std::ranges::transform(names(Enum{}), std::back_inserter(words), [](const auto& name) { return name.second; });
    const auto take = [flag, words, &target](Text value) {
        target = results::from_name<Enum>(to_lower(trim(value)));
        if (!target) {
            throw CLI::ValidationError(flag, fmt::format("give {}, not '{}'", fmt::join(words, " or "), value));
        }
    };
    return add_text(command, flag, fmt::format("{}", fmt::join(words, "|")).c_str(), help, take);
}

std::uint32_t parse_stride(Text value) {
    const auto bytes = parse_size(value);
    if (bytes % 4 != 0 || bytes > GiB) {
        throw CLI::ValidationError("--stride", fmt::format("give a multiple of 4 bytes, up to 1 GiB, not '{}'", value));
    }
    return static_cast<std::uint32_t>(bytes);
}

void add_method_options(CLI::App& command, results::Options& options) {
    command.add_flag("--quick", options.quick, "Measure the headlines alone, to the same accuracy");
    add_text(command, "--sizes", "LIST", "The curves' sizes, as 4K,1M or 4K..256M",
             [&](Text value) { options.sizes_bytes = parse_size_list(value); });
    command
        .add_option("--precision", options.precision_percent,
                    "Sample until the 95 % interval is within this (default 0.5)")
        ->type_name("PERCENT")
        ->transform(number_between(0.001, 100.0, "%"));
    add_text(command, "--stride", "SIZE", "The distance between a latency curve's loads (default 128)",
             [&](Text value) { options.stride_bytes = parse_stride(value); });
    add_word(command, "--order", "The order of a latency curve's loads", options.order);
    add_word(command, "--loads", "The kind of load in the GPU's chase; they differ on AMD", options.loads);
    auto* kind = command.add_option("--host-memory", options.host_memory, "The kind of host memory")
                     ->type_name("KIND")
                     ->transform(CLI::IsMember({"cached", "write-combined"}, CLI::ignore_case));
    command.add_option("--memory-type", options.host_memory, "Use exactly this Vulkan memory type as host memory")
        ->type_name("N")
        ->transform(number_between(0U))
        ->excludes(kind);
    command.add_flag_callback(
        "--probes", [&] { options.probes = true; }, "Count the CPU's cache snoops during the read bandwidth tests");
    add_text(command, "--probe-event", "PMU/TERMS/", "Count this perf event as the snoops", [&](Text value) {
        host::parse_event_name(value);
        options.probes = true;
        options.probe_event = value;
    });
    command.add_option("--soak", options.soak_s, "Hold checked load in both directions for this long")
        ->type_name("SECONDS")
        ->transform(number_between(0.1, 1e6));
}

}  // namespace

void add_run_options(CLI::App& command, RunOptions& options) {
    // "all" is a word of ours, in any case. Another value is the user's text.
    const auto choice = [](Text value) { return to_lower(trim(value)) == "all" ? "all" : value; };
    command.add_option("BENCHMARK", options.benchmarks,
                       "What to run (default: all but doorbell and soak); see `slotbench list`");
    add_text(command, "--device", "D", "An index, a PCI address, part of a name, discrete, software or all",
             [&, choice](Text value) { options.device = choice(value); });
    add_method_options(command, options.plan.options);
    options.plan.seed = std::random_device{}();
    command.add_option("--seed", options.plan.seed, "Repeat an earlier run's chains and data (default: random)")
        ->type_name("N")
        ->transform(number_between<std::uint64_t>(0));
    add_output_options(command, options.output);
    command.add_flag("--details", options.details, "Show all that was found, and not only one screen");
    add_text(command, "--slot", "LABEL", "Name the slot (default: from what it hangs on)",
             [&](Text value) { options.claims.label = value; });
    add_word(command, "--attachment", "State what the slot hangs on, such as cpu or chipset", options.claims.attachment)
        ->type_name("KIND");
    add_text(command, "--numa", "NODE|all", "Run on this NUMA node (default: the GPU's own)",
             [&, choice](Text value) { options.numa = choice(value); });
    add_text(command, "--sysfs", "DIR", "Read the slot from this stand-in for /sys; the result is marked simulated",
             [&](Text value) { options.sysfs = host::path_from(value); });
    command.add_option("--expect-gpus", options.expected.gpus, "Exit 4 unless there are exactly N discrete GPUs")
        ->type_name("N")
        ->transform(number_between(0U));
    add_text(command, "--expect-link", "GENxLANES", "Exit 4 if the link under load is below this, such as 5x16",
             [&](Text value) { options.expected.link = suite::parse_expected_link(value); });
}

}  // namespace slotbench::cli
