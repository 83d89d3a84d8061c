#include "slotbench/report/answers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/warnings.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

/// Empty where nothing is broken.
std::string fault_sentence(const analysis::Pool& pool, bool name_slot) {
    if (const auto faults = worded(analysis::faults_of(pool), name_slot); !faults.empty()) {
        return faults.front().statement + " ";
    }
    return !has_fault(pool) ? "" : name_slot ? "“" + pool.label + "” has a fault. " : "This run found a fault. ";
}

std::string figures_sentence(const analysis::Pool& pool) {
    constexpr double model_bytes = 20.0 * GiB;
    const auto findings = analysis::findings_of(pool);
    std::vector<std::string> parts;
    if (const auto* latency = pool.find(analysis::main_benchmark)) {
        parts.push_back(fmt::format("waits {} for system RAM", figure_text(*latency)));
    }
    if (const auto upload = std::ranges::find(findings, analysis::Topic::upload, &analysis::Finding::topic);
        upload != findings.end()) {
        const auto& rate = *upload->figures.front();
        parts.push_back(
            fmt::format("loads 20 GiB in {} s ({})", format_margin(model_bytes / 1e9 / rate.value), figure_text(rate)));
    }
    if (!parts.empty()) {
        return fmt::format("In this {}slot the GPU {}.",
                           pool.result().source == results::Source::simulated ? "simulated " : "",
                           fmt::join(parts, " and "));
    }
    if (pool.figures.empty()) {
        return "There is no reliable figure.";
    }
    return fmt::format("{}: {}.", benchmark_label(pool.figures.front().key), figure_text(pool.figures.front()));
}

std::string answer_between_slots(const analysis::Group& group) {
    const auto faulty = std::ranges::find_if(group.pools, has_fault);
    const auto faults = faulty == group.pools.end() ? "" : fault_sentence(*faulty, true);
    for (const auto& finding : analysis::findings_of(group)) {
        if (finding.comparison != nullptr || !finding.pool->result().device) {
            return faults + worded({finding}, false).front().statement;
        }
    }
    std::vector<analysis::Difference> all;
    for (const auto& comparison : group.comparisons) {
        all.insert(all.end(), comparison.differences.begin(), comparison.differences.end());
    }
    const auto may_be_real = [](const analysis::Difference& each) { return each.excludes_zero() != false; };
    return faults + (all.empty() ? "These runs share no reliable figure, so they cannot be compared."
                     : group.comparisons.front().contrast == analysis::Contrast::no_link
                         ? "A run crossed no PCIe link, so no difference here is a slot's cost."
                     : std::ranges::any_of(all, may_be_real) ? "No difference is certain; see the table."
                                                             : "These runs show no difference beyond their noise.");
}

std::string answer_over_groups(std::span<const analysis::Group> groups) {
    std::vector<std::pair<const analysis::Group*, analysis::Finding>> costs;
    std::size_t faulty = 0;
    for (const auto& group : groups) {
        faulty += static_cast<std::size_t>(std::ranges::count_if(group.pools, has_fault));
        for (auto& finding : analysis::findings_between_slots(group)) {
            if (finding.topic == analysis::Topic::slot_cost && finding.answer == analysis::Answer::yes) {
                costs.emplace_back(&group, std::move(finding));
            }
        }
    }
    const auto faults =
        faulty == 0 ? "" : counted(faulty, "slot") + (faulty == 1 ? " has a fault. " : " have faults. ");
    if (costs.empty()) {
        return faults + fmt::format("None of these {} systems shows what one of its slots costs.", groups.size());
    }
    std::ranges::stable_sort(costs, {}, [](const auto& cost) { return cost.second.differences.front()->delta; });
    const auto text = [](const auto& cost) {
        const auto& [group, finding] = cost;
        return fmt::format("{} in “{}” on {}", amount_changed(*finding.differences.front()),
                           finding.comparison->other_label,
                           marked(group->title.substr(0, group->title.find(" (")), finding.pool->result()));
    };
    const bool all_cost = costs.front().second.differences.front()->delta > 0;
    return fmt::format("{}The {} {}{}.", faults, all_cost ? "farther slots add latency:" : "slots differ in latency:",
                       costs.size() == 1 ? "" : "from " + text(costs.front()) + " to ", text(costs.back()));
}

}  // namespace

bool has_fault(const analysis::Pool& pool) {
    const auto warnings = warnings_of(pool.runs.back()->result);
    return !analysis::faults_of(pool).empty() ||
           (!warnings.empty() && warnings.front().severity == results::Severity::fault);
}

bool doubts_a_main_figure(const analysis::Pool& pool) {
    return std::ranges::any_of(pool.unreliable, [](const auto& figure) { return !figure.spec().at_a_glance.empty(); });
}

std::string answer_of(const analysis::Pool& pool) {
    const auto& result = pool.result();
    if (!result.device) {
        const auto findings = worded(analysis::findings_of(pool), false);
        return findings.empty() ? figures_sentence(pool) : findings.front().statement;
    }
    const auto fault = fault_sentence(pool, false);
    if (!analysis::crosses_pcie(result)) {
        return fault + "This device has no PCIe link, so these figures say nothing about a slot.";
    }
    const auto* doubt = doubts_a_main_figure(pool) ? " Not every figure could be trusted." : "";
    return fault + figures_sentence(pool) + (pool.figures.empty() ? "" : doubt);
}

std::string answer_of(std::span<const analysis::Group> groups) {
    if (groups.size() > 1) {
        return answer_over_groups(groups);
    }
    const auto& group = groups.front();
    return group.comparisons.empty() ? answer_of(group.pools.front()) : answer_between_slots(group);
}

}  // namespace slotbench::report
