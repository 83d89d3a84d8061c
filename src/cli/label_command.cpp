#include <fmt/format.h>

#include <memory>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/validators.hpp"
#include "slotbench/host/files.hpp"
#include "slotbench/results/relabel.hpp"

namespace slotbench::cli {
namespace {

struct LabelRequest {
    std::vector<std::string> files;
    results::NewNames names;
};

/// Every file is read and checked before the first is written, so a bad one among them changes nothing.
ExitCode label_files(const LabelRequest& request) {
    if (!request.names.slot && !request.names.platform) {
        throw Error(ExitCode::bad_input, "give the new name: --slot LABEL, --platform NAME or both.");
    }
    std::vector<std::pair<host::Path, std::string>> changed;
    for (const auto& file : request.files) {
        const auto path = host::path_from(file);
        try {
            if (host::is_stream(path)) {
                throw Error(ExitCode::bad_input, "it is no ordinary file");
            }
            changed.emplace_back(
                path, results::relabelled(host::read_file(path, results::largest_file_bytes), request.names));
        } catch (const Error& error) {
            throw Error(ExitCode::bad_input,
                        fmt::format("cannot label {}: {}. No file was changed.", file, error.what()));
        }
        host::check_writable(path, "");
    }
    for (const auto& [path, text] : changed) {
        host::replace_file(path, text, "");
        print("Labelled " + printable(host::path_text(path)) + "\n");
    }
    return ExitCode::done;
}

}  // namespace

void add_label_command(CLI::App& app, Action& action) {
    const auto request = std::make_shared<LabelRequest>();
    auto* command = app.add_subcommand("label", "Rename the slot or the board in saved results");
    command->add_option("FILE", request->files, "Result files, which are changed in place")->required();
    command->add_option("--slot", request->names.slot, "The slot's new name, which its next run keeps")
        ->type_name("LABEL")
        ->check(not_blank());
    command->add_option("--platform", request->names.platform, "The board's new name")
        ->type_name("NAME")
        ->check(not_blank());
    command->callback([request, &action] { action = [request] { return label_files(*request); }; });
}

}  // namespace slotbench::cli
