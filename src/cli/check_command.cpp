#include <functional>
#include <memory>

#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/run_options.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/report/check_text.hpp"

namespace slotbench::cli {
namespace {

ExitCode check_and_show(const CheckOptions& options) {
    options.output.check();
    auto machine = suite::read_machine(options.sysfs, options.api);
    options.output.apply_names(machine.platform);
    options.output.check_for(machine.platform);

    // A closed pipe or a full disk must cost neither the other output nor a fault's exit code.
    std::optional<Error> unwritten;
    const auto attempt = [&](const std::function<void()>& write) {
        try {
            write();
        } catch (const Error& error) {
            if (!unwritten || std::string_view(unwritten->what()) != error.what()) {
                print_problem(error.what());
            }
            unwritten = error;
        }
    };
    const auto show = [&](const std::string& text) { attempt([&] { options.output.show(text); }); };

    if (const auto remark = suite::remark_on_api(machine, machine.devices); !remark.empty()) {
        show(options.output.terminal().paragraph(remark));
    }

    ResultOutput output(options.output, "check");
    Progress progress;
    const auto save_if_possible = [&](const results::MachineCheck& so_far) {
        try {
            output.save(so_far);
        } catch (const Error&) {
            // The last save will fail too, and say why.
        }
    };
    const auto check = suite::check_machine(
        machine, options, {[&](const std::string& what) { progress.show_detail(what); }, save_if_possible});
    progress.clear();

    const auto terminal = options.output.terminal();
    show(report::check_text(check, terminal, options.details));
    attempt([&] { output.finish(check); });
    show(report::verdict_line(check, terminal));
    const auto code = analysis::exit_code_of(check);
    return host::stop_request().value_or(unwritten && code != ExitCode::limit_missed ? unwritten->code() : code);
}

}  // namespace

void add_check_command(CLI::App& app, Action& action) {
    auto* command =
        app.add_subcommand("check", "Say whether anything is wrong with this machine's GPUs and their slots");
    auto options = std::make_shared<CheckOptions>();
    add_check_options(*command, *options);
    command->callback([options, &action] { action = [options] { return check_and_show(*options); }; });
}

}  // namespace slotbench::cli
