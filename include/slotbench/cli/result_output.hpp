#pragma once

#include <CLI/CLI.hpp>

#include <optional>
#include <string>

#include "slotbench/cli/validators.hpp"
#include "slotbench/host/files.hpp"
#include "slotbench/report/terminal.hpp"
#include "slotbench/results/json.hpp"

namespace slotbench::cli {

/// Where the user wants a result, and under what names.
struct OutputChoice {
    std::optional<std::string> file;  ///< "-" is stdout
    std::string folder = "results";
    std::optional<std::string> platform;
    std::optional<std::string> machine;
    bool identify = false;  ///< save the host's name and the GPUs' UUIDs

    [[nodiscard]] bool to_stdout() const { return file == "-"; }

    /// Throws Error(bad_input) if nothing could be saved there. Call it before measuring.
    void check() const;

    /// The same for the platform's own folder, once its name is known.
    void check_for(const results::Platform& named) const;

    /// Puts --platform and --machine in place of what was detected.
    void apply_names(results::Platform& detected) const;

    /// The window that `show` prints to.
    [[nodiscard]] report::Terminal terminal() const;

    /// Prints text for a person: on stdout, unless the result goes there.
    void show(std::string_view text) const;
};

/// For `Option::transform`: /dev/stdout, or any other name of it, becomes "-".
CLI::Validator stdout_as_dash();

/// Adds --output, --output-dir, --platform and --machine.
void add_output_options(CLI::App& command, OutputChoice& choice);

/// The file of one result, which is saved again as it grows.
class ResultOutput {
public:
    /// The default file is FOLDER/PLATFORM/LABEL-TIME.json, where a result with a slot gives its own label.
    explicit ResultOutput(OutputChoice choice, std::string label = "")
        : choice_(std::move(choice)), label_(std::move(label)) {}

    /// Saves atomically; a default name never replaces another run's file. Throws Error(failed).
    void save(const results::SavedFile& result);

    /// Saves for the last time, or writes to stdout, and says where the result is.
    void finish(const results::SavedFile& result);

private:
    [[nodiscard]] std::string text_of(const results::SavedFile& result) const;
    host::Path claim_default_name(const results::SavedFile& result, const std::string& text) const;

    OutputChoice choice_;
    std::string label_;
    std::optional<host::Path> path_;  ///< nothing before the first save, or where the result goes to a stream
    std::string saved_text_;
};

}  // namespace slotbench::cli
