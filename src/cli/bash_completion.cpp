#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/manual.hpp"

namespace slotbench::cli {
namespace {

constexpr const char* completion_script = R"script(# bash completion for slotbench
_slotbench() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
    local command=slotbench word options="" words="" paths=""
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    [[ $current == = ]] && current=""
    [[ ${{COMP_WORDS[1]}} == -* ]] && command="slotbench run"
    for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
        case "$command $word" in
            {commands}) command+=" $word" ;;
        esac
    done
    case "$command $previous" in
{values}        *)
            case $command in
{arguments}            esac
            [[ $COMP_CWORD -eq 1 ]] && options+=" --version"
            [[ $current == -* ]] && words=$options paths=""
            ;;
    esac
    if [[ -n $paths ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen "$paths" -- "$current")
    else
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    fi
}}
complete -F _slotbench slotbench
)script";

/// The assignment that offers an option's values. Its type or name tells them: FILE, DIR, BENCHMARK, or choices in
/// lower case, as in "NODE|all" and "TEXT:{html,svg}".
std::string offer_for(const CLI::Option& option) {
    auto type = option.get_type_name() + " " + (option.nonpositional() ? "" : option.get_name(true));
    std::ranges::replace_if(
        type, [](char c) { return std::string_view("|,:{}").find(c) != std::string_view::npos; }, ' ');
    std::vector<std::string_view> choices;
    for (const auto word : split(type, ' ')) {
        if (word == "FILE" || word == "PATH" || word == "DIR") {
            return word == "DIR" ? "paths=-d" : "paths=-f";
        }
        if (word == "BENCHMARK") {
            return R"sh(words=$("${COMP_WORDS[0]}" list 2>/dev/null | cut -d " " -f 1))sh";
        }
        const auto in_choice = [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; };
        if (word.size() > 1 && std::ranges::all_of(word, in_choice) && option.nonpositional()) {
            choices.push_back(word);
        }
    }
    return fmt::format("words=\"{}\"", fmt::join(choices, " "));
}

}  // namespace

std::string bash_completion(const std::vector<NamedCommand>& commands) {
    std::vector<std::string> patterns;
    std::string values;
    std::string arguments;
    for (const auto& command : commands) {
        std::vector<std::string> inner_names;
        for (const auto* inner : shown_subcommands(*command.app)) {
            inner_names.push_back(inner->get_name());
            patterns.push_back(fmt::format("\"{} {}\"", command.name, inner->get_name()));
        }
        auto offer = fmt::format("words=\"{}\"", fmt::join(inner_names, " "));
        std::vector<std::string> flags;
        for (const auto* option : shown_options(*command.app)) {
            if (!option->nonpositional()) {
                offer = offer_for(*option);
                continue;
            }
            flags.push_back(option->get_name());
            if (option->get_items_expected_max() > 0) {
                values += fmt::format("        \"{} {}\") {} ;;\n", command.name, flags.back(), offer_for(*option));
            }
        }
        arguments +=
            fmt::format("                \"{}\") options=\"{}\" {} ;;\n", command.name, fmt::join(flags, " "), offer);
    }
    return fmt::format(fmt::runtime(completion_script),
                       fmt::arg("commands", fmt::format("{}", fmt::join(patterns, " | "))), fmt::arg("values", values),
                       fmt::arg("arguments", arguments));
}

}  // namespace slotbench::cli
