#include <fmt/format.h>

#include <memory>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/run_options.hpp"
#include "slotbench/cli/run_screen.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::cli {
namespace {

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

ExitCode measure_and_show(const RunOptions& options, const suite::Machine& machine, const suite::Target& target,
                          bool is_only_target) {
    ResultOutput output(options.output);
    const RunScreen screen(options, machine, target);
    Progress progress;
    const auto begin_step = [&](std::string_view name, std::size_t index) {
        progress.begin_step(fmt::format("[{}/{}] {}", index + 1, options.plan.benchmarks.size(), name));
    };
    const auto [measured, error, would_not_open] =
        suite::measure(machine, options, target,
                       {.on_begin = begin_step,
                        .on_progress = [&](const std::string& detail) { progress.show_detail(detail); },
                        .on_finish = [&](const results::Result& so_far) { output.save(screen.labelled(so_far)); }});
    progress.clear();
    const auto result = screen.labelled(measured);
    // What was measured reaches the screen even if it cannot be saved. An empty result replaces no file.
    if (!result.benchmarks.empty() || (options.output.to_stdout() && host::stop_request())) {
        screen.show_summary(measured);
        output.finish(result);
    }
    if (error && (is_only_target || error->code() != ExitCode::no_device)) {
        throw Error(*error);
    }
    if (error) {  // one GPU that will not open must not keep the others from their turn
        print_problem(error->what());
        return ExitCode::failed;
    }
    print_failures(result);
    screen.show_conclusion(result);
    return analysis::exit_code_of(result);
}

ExitCode run_benchmarks(RunOptions& options) {
    options.plan.benchmarks = suite::select_benchmarks(options.benchmarks, options.plan.options.soak_s.has_value());
    if (options.output.file && (options.device == "all" || options.numa == "all")) {
        throw Error(
            ExitCode::bad_input,
            "--device all and --numa all make a file each, so they cannot go to one --output. Use --output-dir.");
    }
    options.output.check();
    auto machine = suite::read_machine(options.sysfs, options.api);
    const auto targets = suite::choose_targets(machine, options);
    if (options.output.file && targets.size() > 1) {
        throw Error(ExitCode::bad_input,
                    "the GPUs of --device make a file each, so they cannot go to one --output. Use --output-dir.");
    }
    options.output.apply_names(machine.platform);
    options.output.check_for(machine.platform);
    for (const auto& remark : suite::remarks_on_choice(machine, options, targets)) {
        options.output.show(options.output.terminal().paragraph(remark));
    }
    auto worst = ExitCode::done;
    for (const auto& target : targets) {
        worst = analysis::worse_of(worst, measure_and_show(options, machine, target, targets.size() == 1));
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
