#include "answers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/warnings.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

/// Empty where nothing is broken.
std::string fault_sentence(const analysis::Pool& pool, bool name_slot) {
    if (!analysis::has_fault(pool)) {
        return "";
    }
    if (const auto faults = worded(analysis::faults_of(pool), name_slot); !faults.empty()) {
        return faults.front().statement + " ";
    }
    if (const auto fault = analysis::fault_in(*pool.runs.back()); fault && pool.runs.back()->is_unmeasured()) {
        return fmt::format("GPU {}: {} ", analysis::position_of(pool.result()).address, what_was_seen(*fault));
    }
    return name_slot ? "“" + pool.label + "” has a fault. " : "This run found a fault. ";
}

/// The slots that have a fault now, and those that only had one. A slot may have several pools.
std::string faults_sentence(std::span<const analysis::Group> groups) {
    std::map<std::tuple<analysis::Machine, std::string>, const analysis::Pool*> faulty;
    decltype(faulty) mended;
    for (const auto& group : groups) {
        for (const auto& pool : group.pools) {
            if (const bool is_faulty = analysis::has_fault(pool); is_faulty || !pool.cleared.empty()) {
                const auto& result = pool.result();
                (is_faulty ? faulty : mended)
                    .try_emplace({analysis::machine_of(result), analysis::position_of(result).address}, &pool);
            }
        }
    }
    std::erase_if(mended, [&](const auto& each) { return faulty.contains(each.first); });
    const bool can_name = groups.size() == 1 || analysis::is_one_machine(groups);
    auto present = faulty.empty() ? ""
                   : faulty.size() == 1 && can_name
                       ? fault_sentence(*faulty.begin()->second, true)
                       : counted(faulty.size(), "slot") + (faulty.size() == 1 ? " has a fault. " : " have faults. ");
    if (mended.empty()) {
        return present;
    }
    const auto where = mended.size() == 1 && can_name
                           ? "“" + analysis::slot_name(mended.begin()->second->result()) + "”"
                           : counted(mended.size(), "slot");
    return present + (mended.size() == 1 ? "The earlier fault in " + where + " is gone. "
                                         : "The earlier faults in " + where + " are gone. ");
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
        // A short screen lists only upload-dma, so another's figure must say whose it is.
        parts.push_back(fmt::format("loads 20 GiB in {} s ({}{})", format_margin(model_bytes / 1e9 / rate.value),
                                    figure_text(rate), rate.key.name == "upload-dma" ? "" : " by " + rate.key.name));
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

/// All of a slot's answer but its fault.
std::string answer_in_figures(const analysis::Pool& pool) {
    const auto& result = pool.result();
    if (!result.device) {
        const auto findings = worded(analysis::findings_of(pool), false);
        return findings.empty() ? figures_sentence(pool) : findings.front().statement;
    }
    if (!analysis::crosses_pcie(result)) {
        return "This device has no PCIe link, so these figures say nothing about a slot.";
    }
    const auto* doubt = doubts_a_main_figure(pool) ? " Not every figure could be trusted." : "";
    return figures_sentence(pool) + (pool.figures.empty() ? "" : doubt);
}

std::string answer_between_slots(const analysis::Group& group) {
    if (const auto finding = analysis::chief_finding(group)) {
        return worded({*finding}, false).front().statement;
    }
    std::vector<analysis::Difference> all;
    for (const auto& comparison : group.comparisons) {
        all.insert(all.end(), comparison.differences.begin(), comparison.differences.end());
    }
    const auto may_be_real = [](const analysis::Difference& each) { return each.excludes_zero() != false; };
    return (all.empty() ? "These runs share no reliable figure, so they cannot be compared."
            : group.comparisons.front().contrast == analysis::Contrast::no_link
                ? "A run crossed no PCIe link, so no difference here is a slot's cost."
            : std::ranges::any_of(all, may_be_real) ? "No difference is certain; see the table."
                                                    : "These runs show no difference beyond their noise.");
}

std::string answer_of_group(const analysis::Group& group) {
    return group.comparisons.empty() ? answer_in_figures(group.pools.front()) : answer_between_slots(group);
}

std::string answer_over_groups(std::span<const analysis::Group> groups) {
    const auto subjects = analysis::subjects_of(groups);
    if (subjects.size() == 1) {
        return fmt::format("{}: {}", subjects.front()->title, answer_of_group(*subjects.front()));
    }
    std::vector<std::pair<const analysis::Group*, analysis::Finding>> costs;
    for (const auto* group : subjects) {
        for (auto& finding : analysis::findings_between_slots(*group)) {
            if (finding.topic == analysis::Topic::slot_cost && finding.answer == analysis::Answer::yes) {
                costs.emplace_back(group, std::move(finding));
            }
        }
    }
    if (costs.empty() && analysis::is_one_machine(groups)) {
        // Only the slots of one GPU model are compared.
        const auto compared =
            std::ranges::find_if(groups, [](const auto& group) { return !group.comparisons.empty(); });
        return compared == groups.end() ? "No two slots of this machine could be compared."
                                        : answer_between_slots(*compared);
    }
    if (costs.empty()) {
        return fmt::format("None of {} {} systems shows what one of its slots costs.",
                           subjects.size() == groups.size() ? "these" : "your", subjects.size());
    }
    std::ranges::stable_sort(costs, {}, [](const auto& cost) { return cost.second.differences.front()->delta; });
    const auto text = [](const auto& cost) {
        const auto& [group, finding] = cost;
        return fmt::format("{} in “{}” on {}", amount_changed(*finding.differences.front()),
                           finding.comparison->other_label,
                           marked(group->title.substr(0, group->title.find(" (")), finding.pool->result()));
    };
    const bool all_cost = costs.front().second.differences.front()->delta > 0;
    return fmt::format("The {} {}{}.", all_cost ? "farther slots add latency:" : "slots differ in latency:",
                       costs.size() == 1 ? "" : "from " + text(costs.front()) + " to ", text(costs.back()));
}

}  // namespace

bool doubts_a_main_figure(const analysis::Pool& pool) {
    return std::ranges::any_of(pool.unreliable, [](const auto& figure) { return !figure.spec().at_a_glance.empty(); });
}

std::string answer_of(const analysis::Pool& pool) {
    return (pool.result().device ? fault_sentence(pool, false) : "") + answer_in_figures(pool);
}

std::string answer_of(std::span<const analysis::Group> groups) {
    if (groups.size() > 1) {
        return faults_sentence(groups) + answer_over_groups(groups);
    }
    const auto& group = groups.front();
    if (const auto& pool = group.pools.front();
        group.pools.size() == 1 && group.comparisons.empty() && analysis::has_fault(pool)) {
        return answer_of(pool);
    }
    return faults_sentence(groups) + answer_of_group(group);
}

}  // namespace slotbench::report
