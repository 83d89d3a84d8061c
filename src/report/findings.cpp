#include "slotbench/report/findings.hpp"

#include <algorithm>
#include <cmath>

#include "slotbench/report/text_table.hpp"

namespace slotbench::report {

Findings group_findings(const analysis::Group& group) {
    constexpr std::size_t most_subjects = 4;
    std::vector<const analysis::Comparison*> comparisons;
    comparisons.reserve(group.comparisons.size());
    for (const auto& comparison : group.comparisons) {
        comparisons.push_back(&comparison);
    }
    std::ranges::stable_sort(comparisons, std::greater(), [](const analysis::Comparison* comparison) {
        const auto* latency = comparison->find(analysis::main_benchmark);
        return latency == nullptr ? 0 : std::abs(latency->delta);
    });
    comparisons.resize(std::min(comparisons.size(), most_subjects));
    Findings findings;
    for (const auto* comparison : comparisons) {
        std::ranges::move(comparison_findings(*comparison), std::back_inserter(findings));
    }
    std::stable_partition(findings.begin(), findings.end(),
                          [](const Finding& finding) { return finding.code == "slot_cost"; });
    const auto is_told = [&](const Finding& finding) {
        return std::ranges::count(findings, finding.code, &Finding::code) > 0;
    };
    Findings own;
    for (std::size_t i = 0; i < std::min(group.pools.size(), most_subjects); ++i) {
        const auto& pool = group.pools[i];
        for (auto& finding : pool.result().device ? slot_findings(pool) : net_findings(pool)) {
            // What is true of the GPU is said once, and a comparison says more than one slot can.
            const bool repeats = i > 0 && pool.result().device && finding.code != "upload" && finding.code != "errors";
            if (!repeats && !is_told(finding)) {
                finding.statement = (group.pools.size() > 1 ? pool.label + ": " : "") + finding.statement;
                own.push_back(std::move(finding));
            }
        }
    }
    for (const auto& pool : std::span(group.pools).subspan(std::min(group.pools.size(), most_subjects))) {
        if (auto errors = data_errors_finding(pool)) {
            errors->statement = pool.label + ": " + errors->statement;
            own.push_back(std::move(*errors));
        }
    }
    std::ranges::move(own, std::back_inserter(findings));
    return findings;
}

std::string findings_text(const Findings& findings) {
    std::string text;
    for (const auto& finding : findings) {
        text += wrapped(finding.statement, "  - ") + wrapped(finding.evidence, "    ");
    }
    return text;
}

std::string findings_text(const results::Result& result) {
    const analysis::Run run{"", result};
    const auto pool = analysis::pool_of({&run});
    return findings_text(result.device ? slot_findings(pool) : net_findings(pool));
}

}  // namespace slotbench::report
