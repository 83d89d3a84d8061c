#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "answers.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/report/warnings.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

/// The other figures of the first screen that really differ, as one sentence.
std::string other_changes(const analysis::Comparison& comparison) {
    std::vector<std::string> changes;
    for (const auto& each : comparison.differences) {
        if (each.significant && !each.other->spec().at_a_glance.empty()) {
            changes.push_back(each.other->key.name + " " + ratio_text(each));
        }
    }
    return changes.empty() ? "" : fmt::format("{}: {}.", comparison_heading(comparison), fmt::join(changes, ", "));
}

}  // namespace

std::string pointer_to_explain(std::vector<results::Warning> shown, std::size_t room) {
    std::erase_if(
        shown, [](const auto& each) { return each.severity == results::Severity::note || each.code == "simulated"; });
    std::ranges::stable_sort(shown, std::greater(), &results::Warning::severity);
    std::vector<std::string> codes;
    std::string text;
    for (const auto& warning : shown) {
        add_once(codes, warning.code);
        const auto longer = fmt::format("See `slotbench explain {}`.", fmt::join(codes, " "));
        text = codes.size() == 1 || longer.size() <= room ? longer : text;
    }
    return text;
}

std::string next_step(const results::Result& result) {
    if (!result.device) {
        return "To compare loopback with another host, start `slotbench net serve` there and name it to "
               "`slotbench net run`.";
    }
    if (!result.device->crosses_pcie) {
        return "Run slotbench on a graphics card; `slotbench devices` lists them.";
    }
    switch (result.slot ? result.slot->attachment : results::Attachment::unknown) {
        case results::Attachment::virtual_machine:
            return "A virtual machine hides the real slot. Run again after a change of host, driver or settings, and "
                   "give both files to `slotbench compare`.";
        case results::Attachment::thunderbolt:
            return "To compare, try another port or cable, or a slot inside the machine, and run again.";
        case results::Attachment::pcie_switch:
            return "`slotbench check` says whether anything is wrong, and what shares this card's switch.";
        case results::Attachment::chipset:
            return "To see what this slot costs, power off, move the card to the slot nearest the CPU, and run again.";
        default:
            return "To compare slots, power off, move the card to another one, and run again.";
    }
}

std::string run_advice(const results::Result& result, const analysis::Group& around, const std::string& folder,
                       bool suits_check) {
    if (!analysis::crosses_pcie(result)) {
        return next_step(result);
    }
    const analysis::Run run{"", result};
    if (const auto pool = analysis::pool_of({&run}); has_fault(pool) || doubts_a_main_figure(pool)) {
        constexpr std::size_t rest_of_line = 58;
        return "Deal with the above, and run again. " + pointer_to_explain(warnings_of(result), rest_of_line);
    }
    if (!around.comparisons.empty()) {
        return "For charts, run `slotbench report` on the folder " + folder;
    }
    if (!around.warnings.empty()) {
        return around.warnings.front().message;
    }
    return suits_check ? "`slotbench check` tests every GPU here, and says whether any is at fault."
                       : next_step(result);
}

std::string run_conclusion(const Terminal& terminal, const results::Result& result, const analysis::Group& around,
                           const std::string& advice, Detail detail) {
    const analysis::Run run{"", result};
    std::string text;
    if (!around.comparisons.empty() && detail == Detail::all) {
        text = "\n" + tables_text(terminal, main_tables(around)) +
               findings_text(terminal, worded(analysis::findings_between_slots(around), true));
    }
    if (!around.comparisons.empty()) {
        // The runs' own warnings are above; these say what else differs between them.
        auto caveats = around.comparisons.front().warnings;
        std::erase_if(caveats, [](const auto& each) { return each.severity == results::Severity::note; });
        caveats.resize(detail == Detail::all ? caveats.size() : std::min<std::size_t>(caveats.size(), 1));
        const auto changes = other_changes(around.comparisons.front());
        text += (changes.empty() ? "" : terminal.paragraph(changes)) + terminal.warnings(caveats);
    }
    const auto answer = around.comparisons.empty() ? answer_of(analysis::pool_of({&run})) : answer_of({&around, 1});
    return text + terminal.paragraph(advice, "Next: ") + "\n" + terminal.paragraph(answer, "", Tone::bold);
}

}  // namespace slotbench::report
