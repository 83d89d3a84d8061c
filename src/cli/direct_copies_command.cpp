#include <memory>

#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/suite/together.hpp"

namespace slotbench::cli {

void add_direct_copies_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand(suite::direct_copies_command, "The child process of `check`")->group("");
    const auto words = std::make_shared<std::vector<std::string>>();
    command->add_option("WORK", *words, "The GPUs, and the pairs of them")->required()->expected(2);
    command->callback([&action, words] {
        action = [words] {
            suite::serve_direct_copies(words->at(0), words->at(1), [](const std::string& line) { print(line + "\n"); });
            return ExitCode::done;
        };
    });
}

}  // namespace slotbench::cli
