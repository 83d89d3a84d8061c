#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/manual.hpp"

namespace slotbench::cli {
namespace {

struct HelpGroup {
    std::string_view heading;
    std::string_view flags;  ///< empty for those that no group names
};

/// In the order shown. A flag has one group in every command.
constexpr std::array<HelpGroup, 7> help_groups{{
    {"Options", ""},
    {"Names", "--slot --platform --machine --identify --attachment --rename --title"},
    {"Output", "--output --output-dir --json --details --format --rows"},
    {"Limits (exit 4 if missed)", "--expect-gpus --expect-link --min-bandwidth --fail-above"},
    {"Appearance", "--theme --size --board-order --linear --no-bands --no-published"},
    {"Method (for experts)",
     "--sizes --precision --stride --order --loads --seed --host-memory --memory-type --probes --probe-event --numa"},
    {"Testing", "--sysfs"},
}};

/// A comment line, and then the command that it explains.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> help_examples{{
    {"slotbench",
     "# Is anything wrong with this machine?\nslotbench check\n"
     "# What does this slot cost? Run this in each slot\nslotbench\n"
     "# Make a page of charts from the saved runs\nslotbench report results"},
    {"run",
     "# Name the slot, and measure only the headlines\nslotbench run --quick --slot \"top x16\"\n"
     "# One benchmark on the second GPU\nslotbench run upload-dma --device 1\n"
     "# Test a riser for a minute\nslotbench run soak --soak 60"},
    {"check",
     "# Check every GPU\nslotbench check\n"
     "# Hold a server to what it should have\nslotbench check --quick --expect-gpus 8 --expect-link 5x16"},
    {"compare",
     "# Each machine's slots against each other\nslotbench compare results\n"
     "# Fail if an update cost more than 5 %\nslotbench compare before.json after.json --fail-above 5"},
    {"report",
     "# A page with every chart\nslotbench report results\n"
     "# The lead chart of an article\nslotbench report results --title \"Slot costs\" --theme dark --output lead.png\n"
     "# Every chart, a file each\nslotbench report results --chart all --output-dir charts"},
    {"label", "# Name a slot after the fact\nslotbench label results/board/chipset-*.json --slot bottom"},
    {"explain",
     "# What a warning means, and what to do\nslotbench explain link_narrow\n"
     "# Every warning that mentions a riser\nslotbench explain riser"},
    {"net", "# Measure TCP over loopback\nslotbench net run --quick"},
}};

std::string_view heading_for(const CLI::Option& option) {
    for (const auto& [heading, flags] : help_groups) {
        if (const auto listed = split(flags, ' '); std::ranges::count(listed, option.get_name()) > 0) {
            return heading;
        }
    }
    return help_groups.front().heading;
}

report::Row help_row(const CLI::Option& option) {
    const auto value = value_name(option);
    return {shown_name(option) + (value.empty() ? "" : " " + value), option.get_description()};
}

std::string help_text(const CLI::App* command, const std::string& name, CLI::AppFormatMode /*mode*/) {
    const auto window = terminal();
    std::string text;
    const auto add_section = [&](std::string_view heading, const std::vector<report::Row>& rows) {
        if (!rows.empty()) {
            text += "\n" + window.paragraph(std::string(heading) + ":", "", report::Tone::bold) +
                    window.table(rows, {}, "  ");
        }
    };
    std::vector<report::Row> commands;
    for (const auto* inner : shown_subcommands(*command)) {
        commands.push_back({inner->get_name(), inner->get_description()});
    }
    auto usage = name + (commands.empty() ? "" : " COMMAND") + " [OPTIONS]";
    for (const auto& group : help_groups) {
        std::vector<report::Row> rows;
        for (const auto* option : shown_options(*command)) {
            if (heading_for(*option) == group.heading) {
                rows.push_back(help_row(*option));
                const auto& word = rows.back().front();
                usage += option->nonpositional() ? "" : option->get_required() ? " " + word : " [" + word + "]";
            }
        }
        add_section(group.heading, rows);
    }
    add_section("Subcommands", commands);
    const auto footer = command->get_footer();
    for (const auto line : split(trim(footer), '\n')) {
        const bool is_heading = line.ends_with(':');
        const auto tone = is_heading                ? report::Tone::bold
                          : line.starts_with("  #") ? report::Tone::faint
                                                    : report::Tone::plain;
        text += line.empty()            ? ""
                : line.starts_with(' ') ? window.styled(line, tone) + "\n"
                                        : "\n" + window.paragraph(line, "", tone);
    }
    return window.paragraph(command->get_description()) + window.paragraph(usage, "Usage: ") + text;
}

}  // namespace

void arrange_help(CLI::App& app) {
    app.formatter_fn(help_text);
    for (const auto& [name, examples] : help_examples) {
        if (name == app.get_name() && (app.get_parent() == nullptr || app.get_parent()->get_parent() == nullptr)) {
            auto footer = app.get_footer() + "\nExamples:";
            for (const auto line : split(examples, '\n')) {
                footer += fmt::format("\n  {}", line);
            }
            app.footer(footer);
        }
    }
    for (auto* inner : app.get_subcommands({})) {
        arrange_help(*inner);
    }
}

}  // namespace slotbench::cli
