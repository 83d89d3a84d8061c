#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/closing_advice.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/run_options.hpp"
#include "slotbench/gpu/choose_devices.hpp"
#include "slotbench/host/machine.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/run_summary.hpp"
#include "slotbench/suite/numa_choice.hpp"
#include "slotbench/suite/runner.hpp"

namespace slotbench::cli {
namespace {

/// One result to make: a GPU, measured from one node.
struct RunTarget {
    gpu::DeviceInfo device;
    std::optional<host::NumaNode> node;
    std::vector<results::Warning> machine_warnings;
};

bool is_all(const std::optional<std::string>& choice) {
    return to_lower(trim(choice.value_or(""))) == "all";
}

void check_run_output(const RunOptions& options) {
    if (options.output.file && (is_all(options.device) || is_all(options.numa))) {
        throw Error(
            ExitCode::bad_input,
            "--device all and --numa all make a file each, so they cannot go to one --output. Use --output-dir.");
    }
    options.output.check();
}

std::vector<results::Device> describe_devices(const std::vector<gpu::DeviceInfo>& devices) {
    return {devices.begin(), devices.end()};
}

void check_gpus_present(const RunOptions& options, const std::vector<gpu::DeviceInfo>& devices) {
    if (options.expected.gpus) {
        suite::check_expected_gpus(*options.expected.gpus, options.sysfs,
                                   describe_devices(gpu::discrete_devices(devices)));
    }
    if (!options.device) {
        suite::require_gpus_visible(options.sysfs, describe_devices(devices));
    }
}

std::vector<RunTarget> choose_targets(const RunOptions& options, const std::vector<gpu::DeviceInfo>& devices) {
    std::vector<RunTarget> targets;
    const auto nodes = host::numa_nodes(options.sysfs);
    const auto unseen = is_all(options.device) ? suite::unseen_gpu_warnings(options.sysfs, describe_devices(devices))
                                               : std::vector<results::Warning>();
    for (const auto& device : gpu::choose_devices(devices, options.device)) {
        const auto gpu_node = suite::gpu_numa_node(options.sysfs, device);
        for (const auto& node : suite::choose_numa_nodes(options.numa, gpu_node, nodes)) {
            targets.push_back({device, node, unseen});
        }
    }
    return targets;
}

/// Says on stderr why a run that reached its end is no success.
void print_failures(const results::Result& result) {
    for (const auto& warning : result.warnings) {
        if (warning.code == "expectation_missed") {
            print_problem(warning.message);
        }
    }
    for (const auto& benchmark : result.benchmarks) {
        if (benchmark.went_wrong()) {
            print_problem(benchmark.name + " failed: " + benchmark.what_went_wrong());
        }
    }
}

ExitCode measure_target(const RunOptions& options, const suite::Plan& plan, const RunTarget& target) {
    auto result = results::begin_result();
    result.source = options.sysfs ? results::Source::simulated : results::Source::measured;
    result.expected = options.expected;
    result.warnings = target.machine_warnings;
    result.platform = host::describe_platform(options.sysfs);
    options.output.apply_names(result.platform);
    options.output.check_for(result.platform);
    suite::SlotWatch watch(options.sysfs, target.device, options.claims);
    ResultOutput output(options.output, watch.label());

    Progress progress;
    const suite::Observer observer{
        [&](std::string_view name, std::size_t index) {
            progress.begin_step(fmt::format("[{}/{}] {}", index + 1, plan.benchmarks.size(), name));
        },
        [&](const std::string& detail) { progress.show_detail(detail); },
        [&](const results::Result& so_far) { output.save(analysis::judged(so_far)); }};
    const auto show_and_save = [&] {
        progress.clear();
        result = analysis::judged(result);
        const auto findings = report::findings_text(result);
        options.output.show("\n" + report::run_summary(result) + findings + (findings.empty() ? "" : "\n"));
        output.finish(result);
    };
    try {
        suite::run_plan(plan, target.device, target.node, watch, observer, result);
    } catch (const Error& error) {
        // Stopped, or unable to save: what was measured still reaches the screen. An empty result replaces no file.
        if (!result.benchmarks.empty() ||
            (options.output.to_stdout() && dynamic_cast<const Stopped*>(&error) != nullptr)) {
            show_and_save();
        }
        throw;
    }
    show_and_save();
    print_failures(result);
    const auto code = analysis::exit_code_of(result);
    if (code != ExitCode::failed) {
        options.output.show("\n" + closing_advice(result, output.path(), host::path_from(options.output.folder)));
    }
    return code;
}

ExitCode run_benchmarks(const RunOptions& options) {
    const suite::Plan plan{suite::select_benchmarks(options.benchmarks, options.settings.soak_s.has_value()),
                           options.settings, options.seed};
    check_run_output(options);

    std::vector<gpu::DeviceInfo> devices;
    try {
        devices = gpu::find_devices();
    } catch (const Error&) {
        check_gpus_present(options, {});  // a missed expectation, or a GPU without a driver, says more
        throw;
    }
    check_gpus_present(options, devices);
    const auto targets = choose_targets(options, devices);

    auto worst = ExitCode::done;
    for (const auto& target : targets) {
        auto code = ExitCode::failed;
        try {
            code = measure_target(options, plan, target);
        } catch (const Error& error) {
            if (targets.size() == 1 || error.code() != ExitCode::no_device) {
                throw;
            }
            print_problem(error.what());  // one GPU that will not open must not keep the others from their turn
        }
        worst = worst == ExitCode::failed || code == ExitCode::done ? worst : code;
    }
    return worst;
}

}  // namespace

void add_run_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("run", "Measure a GPU's slot and save the result");
    auto options = std::make_shared<RunOptions>();
    add_run_options(*command, *options);
    command->callback([options, &action] { action = [options] { return run_benchmarks(*options); }; });
}

}  // namespace slotbench::cli
