#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/compare_output.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/tables.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

std::string terminal_table(const Table& table) {
    auto text = "  " + printable(table.caption) + "\n";
    if (!table.rows.empty()) {
        auto rows = table.rows;
        rows.insert(rows.begin(), table.heading);
        text += text_table(rows, table.alignment, "    ");
    }
    for (const auto& note : table.notes) {
        text += wrapped(note, "    ");
    }
    for (const auto& warning : table.warnings) {
        text += wrapped(warning, "    Warning: ");
    }
    return text;
}

std::string terminal_group(const analysis::Group& group, const Findings& findings) {
    auto text = printable(group_heading(group)) + "\n";
    const auto tables = main_tables(group);
    for (const auto& table : tables) {
        text += (&table == &tables.front() ? "" : "\n") + terminal_table(table);
    }
    return findings.empty() ? text : text + "\n" + findings_text(findings);
}

Row outlier_row(const analysis::Outlier& outlier) {
    const auto& result = outlier.run->result;
    const auto& unit = outlier.benchmark->unit;
    const auto machine = result.platform.machine.value_or("");
    return {marked(machine.empty() ? outlier.run->file : machine, result),
            result.device ? result.device->address.value_or(analysis::slot_name(result)) : "",
            benchmark_label({outlier.benchmark->name}),
            format_value(outlier.value) + " " + unit,
            format_value(outlier.median) + " " + unit,
            format_percent(outlier.worse_by),
            std::to_string(outlier.peers),
            outlier.run->file};
}

}  // namespace

std::string study_text(const analysis::Study& study) {
    std::string text;
    for (const auto& group : study) {
        text += (text.empty() ? "" : "\n") + terminal_group(group, group_findings(group));
    }
    const auto citations = citations_of(study);
    text += citations.empty() ? "" : "\n";
    for (const auto& citation : citations) {
        text += wrapped(citation);
    }
    if (study.empty() || std::ranges::any_of(study, [](const auto& group) { return !group.comparisons.empty(); })) {
        return text;
    }
    const auto& first = study.front().pools.front().result();
    const bool is_own = first.source != results::Source::published;
    return text + "\n" +
           wrapped(
               "There is nothing to compare: no machine has two slots with one GPU model. To set any two results "
               "side by side, name both files. " +
               (is_own ? next_step(first) : ""));
}

std::string comparisons_text(const analysis::Group& group) {
    Findings findings;
    for (const auto& comparison : group.comparisons) {
        std::ranges::move(comparison_findings(comparison), std::back_inserter(findings));
    }
    return terminal_group(group, findings);
}

std::string survey_text(const analysis::Survey& survey) {
    const auto judged = counted(survey.judged_gpus, "GPU");
    auto text = fmt::format("None of {} stands out from those in the same position on like machines.\n", judged);
    if (!survey.outliers.empty()) {
        std::vector<Row> rows{{"machine", "address", "benchmark", "value", "median", "worse by", "of GPUs", "file"}};
        std::ranges::transform(survey.outliers, std::back_inserter(rows), outlier_row);
        const auto right = Align::right;
        text = fmt::format("Outliers against the same position on like machines: {} of {}, the worst first.\n",
                           survey.outlying_gpus, judged) +
               text_table(rows, {Align::left, Align::left, Align::left, right, right, right, right}, "  ");
    }
    if (!survey.unjudged.empty()) {
        constexpr std::size_t most_named = 10;
        text += fmt::format("Not judged, for want of a headline that {} like GPUs share: {}.\n", analysis::least_peers,
                            counted(survey.unjudged.size(), "GPU"));
        for (const auto* run : std::span(survey.unjudged).first(std::min(survey.unjudged.size(), most_named))) {
            text += "  " + printable(run->file) + "\n";
        }
        text += survey.unjudged.size() > most_named ? "  --json lists the rest.\n" : "";
    }
    return text;
}

}  // namespace slotbench::report
