#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/tables.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

std::string terminal_table(const Table& table, const std::string& indent) {
    auto text = indent + printable(table.caption) + "\n";
    if (!table.rows.empty()) {
        auto rows = table.rows;
        rows.insert(rows.begin(), table.heading);
        text += text_table(rows, table.alignment, indent + "  ");
    }
    for (const auto& note : table.notes) {
        text += wrapped(note, indent + "  ");
    }
    return text + warnings_text(table.warnings, indent + "  ");
}

std::string terminal_group(const analysis::Group& group, const Findings& findings) {
    auto text = printable(group_heading(group)) + "\n" + warnings_text(warnings_of(group), "  ");
    const auto tables = main_tables(group);
    for (const auto& table : tables) {
        text += (&table == &tables.front() ? "" : "\n") + terminal_table(table, "  ");
    }
    return findings.empty() ? text : text + "\n" + findings_text(findings);
}

}  // namespace

std::string next_step(const results::Result& result) {
    if (!result.device) {
        return "To compare loopback with another host, start `slotbench net serve` there and name it to "
               "`slotbench net run`.";
    }
    if (!result.device->crosses_pcie) {
        return "This result crossed no PCIe link. To compare slots, run slotbench on a graphics card, move the card to "
               "another slot, and run it again; `slotbench devices` lists the cards.";
    }
    const auto attachment = result.slot ? result.slot->attachment : results::Attachment::unknown;
    if (attachment == results::Attachment::virtual_machine) {
        return "A virtual machine hides the real slot. Run slotbench again after a change of host, driver or settings, "
               "or with the card in another slot, and give both files to `slotbench compare`.";
    }
    const char* hint = attachment == results::Attachment::chipset ? " (the one nearest the CPU is the best baseline)"
                       : attachment == results::Attachment::cpu   ? " (the lowest long one is often the chipset's)"
                                                                  : "";
    return fmt::format(
        "Power off, move the card to another slot{}, and run slotbench again. It will end by comparing "
        "the two; `slotbench compare` and `slotbench report` do so later.",
        hint);
}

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
    const auto* reason = first.device ? "no machine has two slots with one GPU model" : "no result has two paths";
    const auto advice = first.source == results::Source::published ? "" : " " + next_step(first);
    return text + "\n" +
           wrapped(std::string("There is nothing to compare: ") + reason +
                   ". To set any two results side by side, name both files." + advice);
}

std::string comparisons_text(const analysis::Group& group) {
    return terminal_group(group, worded(analysis::findings_between_slots(group), group.pools.size() > 1));
}

std::string survey_text(const analysis::Survey& survey) {
    return terminal_table(outlier_table(survey), "");
}

std::string breach_text(const analysis::Breach& breach, double limit) {
    if (const auto* entry = breach.failed) {
        return fmt::format("{}, {}: {} failed: {}", breach.group->title, breach.pool->label,
                           analysis::key_text({entry->name, entry->path, entry->direction}), entry->what_went_wrong());
    }
    const auto& difference = *breach.difference;
    return fmt::format("{}, {}: {} is {} worse, above the limit of {:g} %{}.", breach.group->title,
                       comparison_heading(*breach.comparison), benchmark_label(difference.other->key),
                       format_percent(difference.worse_by()), 100 * limit,
                       difference.excludes_zero() == false ? ", though within noise" : "");
}

}  // namespace slotbench::report
