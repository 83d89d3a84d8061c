#include <fmt/format.h>

#include <memory>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/results/warning_table.hpp"

namespace slotbench::cli {
namespace {

std::string explanation(const results::WarningSpec& spec) {
    return fmt::format("{} ({})\n", spec.code, name_of(spec.severity)) + terminal().paragraph(spec.meaning, "  ") +
           terminal().paragraph(spec.remedy, "  What to do: ");
}

ExitCode explain(const std::string& code) {
    if (const auto* spec = results::find_warning(to_lower(trim(code)))) {
        print(explanation(*spec));
    } else if (code.empty()) {
        for (const auto& each : results::warning_table) {
            print(explanation(each) + "\n");
        }
    } else {
        throw Error(ExitCode::bad_input,
                    fmt::format("there is no warning '{}'. `slotbench explain` lists them.", code));
    }
    return ExitCode::done;
}

}  // namespace

void add_explain_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("explain", "Say what a warning means, and what to do about it");
    auto code = std::make_shared<std::string>();
    command->add_option("CODE", *code, "A warning's code, such as link_narrow (default: all)");
    command->callback([code, &action] { action = [code] { return explain(*code); }; });
}

}  // namespace slotbench::cli
