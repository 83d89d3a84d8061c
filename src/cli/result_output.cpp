#include "slotbench/cli/result_output.hpp"

#include <fmt/format.h>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/results/json.hpp"

namespace slotbench::cli {
namespace {

void make_folder(const host::Path& folder, ExitCode code_on_failure) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) {
        throw Error(code_on_failure, fmt::format("cannot make the folder {}: {}. Choose another with --output-dir.",
                                                 host::path_text(folder), error.message()));
    }
}

void check_result_folder(const host::Path& folder) {
    make_folder(folder, ExitCode::bad_input);
    host::check_writable(folder / "result.json", "--output-dir");
}

}  // namespace

void OutputChoice::check() const {
    if (!file) {
        check_result_folder(host::path_from(folder));
    } else if (!to_stdout()) {
        host::check_writable(host::path_from(*file));
    }
}

void OutputChoice::check_for(const results::Platform& named) const {
    if (!file) {
        check_result_folder(host::path_from(folder) / file_name_from(named.name));
    }
}

void OutputChoice::apply_names(results::Platform& detected) const {
    detected.name = platform.value_or(detected.name);
    if (machine) {
        detected.machine = machine;
    }
}

report::Terminal OutputChoice::terminal() const {
    return cli::terminal(to_stdout() ? host::Stream::err : host::Stream::out);
}

void OutputChoice::show(std::string_view text) const {
    to_stdout() ? print_aside(text) : print(text);
}

CLI::Validator stdout_as_dash() {
    const auto rewrite = [](std::string& name) {
        name = host::descriptor_named_by(host::path_from(name)) == 1 ? "-" : name;
        return std::string();
    };
    return {rewrite, ""};
}

void add_output_options(CLI::App& command, OutputChoice& choice) {
    const auto add_text = [&](const char* flag, auto& target, const char* help) {
        return command.add_option(flag, target, help)->check(not_blank());
    };
    auto* file = add_text("--output", choice.file, "Save the result here; - is stdout")
                     ->type_name("FILE")
                     ->transform(stdout_as_dash());
    add_text("--output-dir", choice.folder, "Save under this folder instead of results/")
        ->type_name("DIR")
        ->excludes(file);
    add_text("--platform", choice.platform, "Name the platform (default: the board and CPU)")->type_name("NAME");
    add_text("--machine", choice.machine, "Name the machine (default: an opaque id)")->type_name("NAME");
}

std::string ResultOutput::text_of(const results::SavedFile& result) const {
    return std::visit(
        [&](const auto& each) { return results::to_json(choice_.identify ? each : results::without_identity(each)); },
        result);
}

host::Path ResultOutput::claim_default_name(const results::SavedFile& result, const std::string& text) const {
    auto [platform, time] =
        std::visit([](const auto& each) { return std::pair(each.platform.name, each.time.value_or("")); }, result);
    const auto folder = host::path_from(choice_.folder) / file_name_from(platform);
    make_folder(folder, ExitCode::failed);
    std::erase_if(time, [](char c) { return c == ':' || c == '-'; });  // FAT has no colon
    const auto* run = std::get_if<results::Result>(&result);
    const auto stem = file_name_from(run != nullptr && run->slot ? run->slot->label : label_) + "-" + time;
    for (int attempt = 1;; ++attempt) {
        auto path = folder / (attempt == 1 ? stem + ".json" : fmt::format("{}-{}.json", stem, attempt));
        if (host::create_file(path, text)) {
            return path;
        }
    }
}

void ResultOutput::save(const results::SavedFile& result) {
    if (choice_.file && (choice_.to_stdout() || host::is_stream(host::path_from(*choice_.file)))) {
        return;
    }
    auto text = text_of(result);
    if (text == saved_text_) {
        return;
    }
    if (path_ || choice_.file) {
        const auto path = path_.value_or(host::path_from(choice_.file.value_or("")));
        host::replace_file(path, text, choice_.file ? "--output" : "--output-dir");
        path_ = path;
    } else {
        path_ = claim_default_name(result, text);
    }
    saved_text_ = std::move(text);
}

void ResultOutput::finish(const results::SavedFile& result) {
    save(result);
    if (path_) {
        print_saved(*path_);
    } else if (choice_.to_stdout()) {
        print(text_of(result));
    } else {
        host::replace_file(host::path_from(choice_.file.value_or("")), text_of(result));
    }
}

}  // namespace slotbench::cli
