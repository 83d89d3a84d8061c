#include <fmt/format.h>

#include "answers.hpp"
#include "report/escaping.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/report/tables.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

std::string markdown_row(const Row& row) {
    std::string text = "|";
    for (const auto& cell : row) {
        text += " " + escape_markdown(cell) + " |";
    }
    return text + "\n";
}

}  // namespace

std::string markdown_warnings(const Warnings& warnings) {
    std::string text;
    for (const auto& warning : warnings) {
        text += fmt::format("> **{}:** {}\n\n", severity_word(warning.severity), escape_markdown(warning.message));
    }
    return text;
}

std::string markdown_table(const Table& table) {
    auto text = "### " + escape_markdown(table.caption) + "\n\n";
    if (!table.rows.empty()) {
        text += markdown_row(table.heading) + "|";
        for (std::size_t column = 0; column < table.heading.size(); ++column) {
            text += table.aligns_right(column) ? "--:|" : "---|";
        }
        text += "\n";
        for (const auto& row : table.rows) {
            text += markdown_row(row);
        }
        text += "\n";
    }
    for (const auto& note : table.notes) {
        text += escape_markdown(note) + "\n\n";
    }
    return text + markdown_warnings(table.warnings);
}

std::string markdown_report(const analysis::Study& study, const Look& look) {
    auto text = (look.title.empty() ? "" : "# " + escape_markdown(look.title) + "\n\n") +
                (study.size() > 1 ? escape_markdown(answer_of(study)) + "\n\n" : "");
    for (const auto& group : study) {
        text += "## " + escape_markdown(group_heading(group)) + "\n\n";
        text += markdown_warnings(warnings_of(group));
        const auto findings = group_findings(group, look.published);
        for (const auto& finding : findings) {
            text += fmt::format("- **{}** {}\n", escape_markdown(finding.statement), escape_markdown(finding.evidence));
        }
        text += findings.empty() ? "" : "\n";
        for (const auto& table : main_tables(group)) {
            text += markdown_table(table);
        }
        text += markdown_table(facts_table(group));
    }
    for (const auto& citation : citations_of(study)) {
        text += escape_markdown(citation) + "\n\n";
    }
    return text + "*Report by slotbench.*\n";
}

}  // namespace slotbench::report
