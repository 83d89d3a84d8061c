#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/results/warning_table.hpp"

namespace slotbench::cli {
namespace {

using WarningSpecs = std::vector<const results::WarningSpec*>;

std::string explanation(const results::WarningSpec& spec) {
    return fmt::format("{} ({})\n", spec.code, name_of(spec.severity)) + terminal().paragraph(spec.meaning, "  ") +
           terminal().paragraph(spec.remedy, "  What to do: ");
}

/// Its words in lower case, each after one space, so that `Link-Slow` and `link_slow` are alike.
std::string plain_words(std::string_view text) {
    std::string words;
    bool in_word = false;
    for (const char letter : to_lower(text)) {
        const bool parts_words = std::string_view(" \t_-.,:;()`\"").find(letter) != std::string_view::npos;
        if (!parts_words) {
            words.append(in_word ? "" : " ").push_back(letter);
        }
        in_word = !parts_words;
    }
    return words;
}

/// The warning with this code, or else those of this severity, or else those with a word that begins so.
WarningSpecs warnings_matching(std::string_view text) {
    auto words = plain_words(text);
    if (words == " unsure" || words == " inconclusive") {  // as `check` calls it
        words = " unreliable";
    }
    WarningSpecs of_severity;
    WarningSpecs mentions;
    for (const auto& spec : results::warning_table) {
        const auto severity = plain_words(name_of(spec.severity));
        const auto whole = plain_words(fmt::format("{} {} {}", spec.code, spec.meaning, spec.remedy));
        if (words == plain_words(spec.code)) {
            return {&spec};
        }
        if (words == severity || words == severity + "s") {
            of_severity.push_back(&spec);
        } else if (!words.empty() && whole.find(words) != std::string::npos) {
            mentions.push_back(&spec);
        }
    }
    return of_severity.empty() ? mentions : of_severity;
}

WarningSpecs warnings_asked_for(const std::vector<std::string>& texts) {
    const auto phrase = fmt::format("{}", fmt::join(texts, " "));
    auto found = warnings_matching(phrase);
    if (phrase.empty()) {
        std::ranges::transform(results::warning_table, std::back_inserter(found),
                               [](const auto& spec) { return &spec; });
    }
    if (!found.empty()) {
        return found;
    }
    for (const auto& text : texts) {
        const auto more = warnings_matching(text);
        if (more.empty()) {
            throw Error(
                ExitCode::bad_input,
                fmt::format("there is no warning '{}', and none mentions it. `slotbench explain` lists them.", text));
        }
        std::ranges::copy_if(more, std::back_inserter(found),
                             [&](const auto* spec) { return std::ranges::count(found, spec) == 0; });
    }
    return found;
}

ExitCode explain(const std::vector<std::string>& texts) {
    std::vector<std::string> entries;
    std::ranges::transform(warnings_asked_for(texts), std::back_inserter(entries),
                           [](const auto* spec) { return explanation(*spec); });
    print(fmt::format("{}", fmt::join(entries, "\n")));  // at once, so that `head` does not leave half way
    return ExitCode::done;
}

}  // namespace

void add_explain_command(CLI::App& app, Action& action) {
    auto* command = app.add_subcommand("explain", "Say what a warning means, and what to do about it");
    auto texts = std::make_shared<std::vector<std::string>>();
    command->add_option("CODE", *texts, "Codes such as link_narrow, a severity, or a word to look for (default: all)");
    command->callback([texts, &action] { action = [texts] { return explain(*texts); }; });
}

}  // namespace slotbench::cli
