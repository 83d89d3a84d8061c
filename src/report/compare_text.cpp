#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "slotbench/report/answers.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/tables.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

std::string tables_text(const Terminal& terminal, const std::vector<Table>& tables) {
    std::string text;
    for (const auto& table : tables) {
        text += table_text(terminal, table) + "\n";
    }
    return text;
}

std::string group_in_full(const Terminal& terminal, const analysis::Group& group) {
    const auto findings = findings_text(terminal, group_findings(group));
    return terminal.paragraph(group_heading(group), "", Tone::bold) + terminal.warnings(warnings_of(group)) + "\n" +
           tables_text(terminal, main_tables(group)) + findings + (findings.empty() ? "" : "\n");
}

/// A board's long name would crowd the columns, so it gets a line of its own above its slots.
Table with_boards_as_headings(Table table) {
    std::vector<Row> rows;
    for (auto& row : table.rows) {
        if (!row.front().empty()) {
            rows.push_back({std::exchange(row.front(), "")});
        }
        rows.push_back(std::move(row));
    }
    table.rows = std::move(rows);
    table.heading.front().clear();
    return table;
}

/// One comparison gets its own table. More are summed up with a row for each slot.
std::string study_at_a_glance(const Terminal& terminal, const analysis::Study& study) {
    constexpr std::size_t most_rows = 20;
    const auto& first = study.front();
    const auto heading = study.size() == 1 ? group_heading(first) : counted(study.size(), "system") + " compared";
    auto table = study.size() > 1 || (first.comparisons.size() > 1 && first.pools.size() > 1) ? overview_table(study)
                 : first.comparisons.size() == 1 ? difference_table(first.comparisons.front(), true)
                                                 : headline_table(first.pools.front(), true);
    if (study.size() > 1) {
        table = with_boards_as_headings(std::move(table));
    }
    if (table.rows.size() > most_rows) {
        table.notes.push_back(fmt::format("The list goes on for {} more lines.", table.rows.size() - most_rows));
        table.rows.resize(most_rows);
    }
    return terminal.paragraph(heading) + warnings_at_a_glance(terminal, warnings_of(study)) + "\n" +
           table_text(terminal, table);
}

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

std::string table_text(const Terminal& terminal, const Table& table) {
    auto text = table.caption.empty() ? "" : terminal.paragraph(table.caption);
    if (!table.rows.empty()) {
        auto rows = table.rows;
        rows.insert(rows.begin(), table.heading);
        text += terminal.table(rows, table.alignment, table.caption.empty() ? "" : "  ", {Tone::faint});
    }
    for (const auto& note : table.notes) {
        text += terminal.paragraph(note, "", Tone::faint);
    }
    return text + terminal.warnings(table.warnings);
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

std::string study_text(const Terminal& terminal, const analysis::Study& study, Detail detail) {
    if (study.empty()) {
        return "";
    }
    std::string text = detail == Detail::all ? "" : study_at_a_glance(terminal, study);
    for (const auto& group : detail == Detail::all ? std::span(study) : std::span<const analysis::Group>()) {
        text += group_in_full(terminal, group);
    }
    for (const auto& citation : citations_of(study, detail == Detail::all)) {
        text += terminal.paragraph(citation, "", Tone::faint);
    }
    if (std::ranges::all_of(study, [](const auto& group) { return group.comparisons.empty(); })) {
        const auto& first = study.front().pools.front().result();
        text += terminal.paragraph(
            fmt::format("There is nothing to compare: {}. To set any two results side by side, name both files.{}",
                        first.device ? "no machine has two slots with one GPU model" : "no result has two paths",
                        first.citation || study.size() > 1 ? "" : " " + next_step(first)));
    }
    if (detail != Detail::all) {
        text += terminal.paragraph("--details gives every figure; `slotbench report` draws them.", "", Tone::faint);
    }
    return text + "\n" + terminal.paragraph(answer_of(study), "", Tone::bold);
}

}  // namespace slotbench::report
