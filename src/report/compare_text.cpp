#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "answers.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/tables.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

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
    return terminal.paragraph(study_heading(study)) + warnings_at_a_glance(terminal, warnings_of(study)) + "\n" +
           table_text(terminal, table);
}

}  // namespace

std::string tables_text(const Terminal& terminal, const std::vector<Table>& tables) {
    std::string text;
    for (const auto& table : tables) {
        text += table_text(terminal, table) + "\n";
    }
    return text;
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
