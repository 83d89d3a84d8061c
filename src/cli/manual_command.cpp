#include <memory>

#include "slotbench/cli/console.hpp"
#include "slotbench/cli/manual.hpp"

namespace slotbench::cli {
namespace {

void collect_commands(const NamedCommand& command, std::vector<NamedCommand>& commands) {
    commands.push_back(command);
    for (const auto* inner : shown_subcommands(*command.app)) {
        collect_commands({command.name + " " + inner->get_name(), inner}, commands);
    }
}

}  // namespace

std::vector<const CLI::App*> shown_subcommands(const CLI::App& command) {
    return command.get_subcommands([](const CLI::App* inner) { return !inner->get_group().empty(); });
}

std::vector<const CLI::Option*> shown_options(const CLI::App& command) {
    return command.get_options([](const CLI::Option* option) { return !option->get_group().empty(); });
}

std::string shown_name(const CLI::Option& option) {
    return option.get_name(!option.nonpositional());
}

std::string value_name(const CLI::Option& option) {
    const auto type = option.get_type_name();
    return option.nonpositional() && option.get_items_expected_max() > 0 ? type.substr(0, type.find(':')) : "";
}

void add_manual_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("manual", "Print the man page or the bash completion")->group("");
    const auto form = std::make_shared<std::string>();
    command->add_option("FORM", *form, "Which of the two")->required()->check(CLI::IsMember({"man", "bash"}));
    command->callback([&app, &action, form] {
        action = [&app, form] {
            std::vector<NamedCommand> commands;
            collect_commands({app.get_name(), &app}, commands);
            print(*form == "man" ? man_page(commands) : bash_completion(commands));
            return ExitCode::done;
        };
    });
}

}  // namespace slotbench::cli
