#include "slotbench/report/findings.hpp"

namespace slotbench::report {

Findings worded(const analysis::Findings& findings, bool name_slots) {
    Findings texts;
    for (const auto& finding : findings) {
        const auto words = finding.comparison != nullptr   ? comparison_finding
                           : finding.pool->result().device ? slot_finding
                                                           : net_finding;
        auto& text = texts.emplace_back(words(finding));
        if (name_slots && finding.comparison == nullptr) {
            text.statement = finding.pool->label + ": " + text.statement;
        }
    }
    return texts;
}

Findings group_findings(const analysis::Group& group, bool with_published) {
    auto findings = analysis::findings_of(group);
    std::erase_if(findings,
                  [&](const auto& each) { return !with_published && each.topic == analysis::Topic::standing; });
    return worded(findings, group.pools.size() > 1);
}

std::string findings_text(const Terminal& terminal, const Findings& findings) {
    std::string text;
    for (const auto& finding : findings) {
        text += terminal.paragraph(finding.statement, "  - ") + terminal.paragraph(finding.evidence, "    ");
    }
    return text;
}

}  // namespace slotbench::report
