#include "slotbench/cli/run_options.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <map>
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

std::vector<std::uint64_t> parse_curve_sizes(Text value) {
    auto sizes = parse_size_list(value);
    if (sizes.front() < 4) {  // "1,5M" is how much of the world writes one and a half
        throw CLI::ValidationError(
            "--sizes",
            fmt::format("{} is too small; the least is 4 B. A comma separates sizes, so write 1.5 MiB as 1536K",
                        format_size(sizes.front())));
    }
    return sizes;
}

void add_method_options(CLI::App& command, results::Options& options) {
    command.add_flag("--quick", options.quick, "Measure the headlines alone: faster, but they vary more");
    add_text(command, "--sizes", "LIST", "The curves' sizes, as 4K,1M or 4K..256M",
             [&](Text value) { options.sizes_bytes = parse_curve_sizes(value); });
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
}

/// "all" is a word of ours, in any case. Another value is the user's text.
std::string all_or_text(Text value) {
    return to_lower(trim(value)) == "all" ? "all" : value;
}

double parse_soak_s(Text value) {
    const auto text = to_lower(trim(value));
    const auto unit_at = std::min(text.find_last_of("0123456789.") + 1, text.size());
    const auto number = parse_number<double>(std::string_view(text).substr(0, unit_at)).value_or(0);
    const std::map<std::string_view, double> units{{"", 1}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    const auto unit = units.find(trim(std::string_view(text).substr(unit_at)));
    const auto seconds = unit != units.end() ? number * unit->second : 0;
    if (!(seconds >= 0.1 && seconds <= 1e6)) {
        throw CLI::ValidationError(
            "--soak",
            fmt::format("give a time from 0.1 to 1000000 seconds, such as 60, 10s, 5m or 2h, not '{}'", value));
    }
    return seconds;
}

/// "5x16", "Gen5 x16" or "PCIe 5.0 x16".
results::ExpectedLink parse_expected_link(std::string_view text) {
    auto rest = to_lower(text);
    std::erase_if(rest, [](char each) { return each == ' ' || each == '_'; });
    for (const std::string_view word : {"pcie", "pci-e", "pciexpress", "gen"}) {
        rest.erase(0, rest.starts_with(word) ? word.size() : 0);
    }
    const auto parts = split(rest, 'x');
    const auto first = parts.front();
    const auto generation =
        parse_integer<std::uint32_t>(first.ends_with(".0") ? first.substr(0, first.size() - 2) : first).value_or(0);
    const auto width = parse_integer<std::uint32_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || generation < 1 || generation > 7 || width > 32 ||
        !(std::has_single_bit(width) || width == 12)) {
        throw Error(
            ExitCode::bad_input,
            fmt::format("--expect-link takes a PCIe generation (1 to 7) and a width (1, 2, 4, 8 or 16), such as "
                        "5x16 or \"Gen5 x16\", not '{}'.",
                        text));
    }
    return {generation, width};
}

void add_soak_option(CLI::App& command, std::optional<double>& soak_s) {
    add_text(command, "--soak", "SECONDS",
             "Test for a bad riser: copy checked data both ways for this long, as 60 or 5m",
             [&](Text value) { soak_s = parse_soak_s(value); });
}

void add_measuring_options(CLI::App& command, std::optional<std::string>& device, results::Expectations& expected,
                           MachineOptions& options) {
    add_text(command, "--device", "LIST", "Which GPUs: numbers, PCI addresses, UUIDs or parts of names, as 0,2; or all",
             [&](Text value) { device = all_or_text(value); });
    add_machine_options(command, options);
    add_output_options(command, options.output);
    command.add_flag("--identify", options.output.identify, "Also save the host's name and the GPUs' UUIDs");
    command.add_flag("--details", options.details, "Show all that was found, and not only one screen");
    command.add_option("--expect-gpus", expected.gpus, "Exit 4 unless there are exactly N graphics cards")
        ->type_name("N")
        ->transform(number_between(0U));
    add_text(command, "--expect-link", "LINK", "Exit 4 if the link under load is below this, such as 5x16",
             [&](Text value) { expected.link = parse_expected_link(value); });
}

}  // namespace

void add_machine_options(CLI::App& command, MachineOptions& options) {
    add_text(command, "--api", "auto|vulkan|cuda",
             "How to reach the GPUs (default: Vulkan, and CUDA for those it cannot see)", [&](Text value) {
                 const auto word = to_lower(trim(value));
                 options.api = results::from_name<gpu::Api>(word);
                 if (!options.api && word != "auto") {
                     throw CLI::ValidationError("--api", fmt::format("give auto, vulkan or cuda, not '{}'", value));
                 }
             });
    add_text(command, "--sysfs", "DIR", "Read the slots from this stand-in for /sys; a result is marked simulated",
             [&](Text value) { options.sysfs = host::path_from(value); });
}

void add_run_options(CLI::App& command, RunOptions& options) {
    command.add_option("BENCHMARK", options.benchmarks,
                       "What to run (default: all but doorbell and soak); see `slotbench list`");
    add_measuring_options(command, options.device, options.expected, options);
    add_method_options(command, options.plan.options);
    add_soak_option(command, options.plan.options.soak_s);
    options.plan.seed = std::random_device{}();
    command.add_option("--seed", options.plan.seed, "Repeat an earlier run's chains and data (default: random)")
        ->type_name("N")
        ->transform(number_between<std::uint64_t>(0));
    add_text(command, "--slot", "LABEL", "Name the slot (default: from what it hangs on)",
             [&](Text value) { options.claims.label = value; });
    add_word(command, "--attachment", "State what the slot hangs on, such as cpu or chipset", options.claims.attachment)
        ->type_name("KIND");
    add_text(command, "--numa", "NODE|all", "Run on this NUMA node (default: the GPU's own)",
             [&](Text value) { options.numa = all_or_text(value); });
}

void add_check_options(CLI::App& command, CheckOptions& options) {
    command.add_flag("--quick", options.quick, "Test each GPU alone, and leave out shared links and pairs");
    add_measuring_options(command, options.device, options.expected, options);
    add_soak_option(command, options.soak_s);
    command
        .add_option("--min-bandwidth", options.expected.min_gb_per_s,
                    "Exit 4 if a GPU uploads or downloads more slowly than this")
        ->type_name("GB_PER_S")
        ->transform(number_between(0.0, 1e6, "GB/s"));
    command
        .add_flag_callback(
            "--json", [&] { options.output.file = "-"; }, "Print the result as JSON; the same as --output -")
        ->excludes("--output")
        ->excludes("--output-dir");
}

}  // namespace slotbench::cli
