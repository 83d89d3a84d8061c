#include "slotbench/analysis/outliers.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "history.hpp"
#include "peers.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

using results::Severity;

/// What the GPU's own newest runs say, with no look at any other.
GpuHealth own_health(const Pool& state) {
    const auto& run = *state.runs.back();
    GpuHealth gpu{machine_name(run), position_of(run.result).address, &run};
    gpu.judged = run.verdict != results::Verdict::unknown && run.verdict != results::Verdict::inconclusive;
    gpu.warnings = run.result.warnings;
    // A result of the first release has a sum of errors, and no count for each port.
    if (const auto& slot = run.result.slot;
        slot && slot->errors.empty() && slot->pcie_errors > 0U &&
        std::ranges::count(gpu.warnings, "pcie_errors", &results::Warning::code) == 0) {
        gpu.warnings.push_back({"pcie_errors"});
    }
    for (const auto& [source, entry] : newest_attempts(state)) {
        if (entry->went_wrong()) {
            gpu.failures.push_back({source, entry});
            continue;
        }
        if (const auto* doubt = source->result.doubt(*entry)) {
            gpu.gaps.push_back({entry->name, doubt->code});
        }
        std::ranges::copy_if(entry->warnings, std::back_inserter(gpu.warnings),
                             [](const auto& each) { return each.severity == Severity::fault; });
    }
    std::erase_if(gpu.warnings,
                  [](const auto& each) { return each.severity < Severity::warning || each.code == "simulated"; });
    std::ranges::stable_sort(gpu.warnings, std::greater(), &results::Warning::severity);
    return gpu;
}

/// Age is counted from the fleet's median, so that neither an old archive nor one wrong clock makes all stale.
void mark_stale(std::vector<GpuHealth>& gpus, double stale_days) {
    const auto day_of = [](const GpuHealth& gpu) -> std::optional<double> {
        const auto time = time_of(gpu.run->result);
        return time ? std::optional(
                          std::chrono::duration<double, std::chrono::days::period>(time->time_since_epoch()).count())
                    : std::nullopt;
    };
    std::vector<double> days;
    for (const auto& gpu : gpus) {
        if (const auto day = day_of(gpu)) {
            days.push_back(*day);
        }
    }
    std::ranges::sort(days);
    for (auto& gpu : gpus) {
        if (const auto day = day_of(gpu); day && days[days.size() / 2] - *day > stale_days) {
            gpu.stale_days = static_cast<int>(days[days.size() / 2] - *day);
        }
    }
}

Health health_of(const GpuHealth& gpu) {
    const auto worst = gpu.warnings.empty() ? Severity::note : gpu.warnings.front().severity;
    const auto verdict = gpu.run->verdict;
    if (worst == Severity::fault || verdict == results::Verdict::fault || !gpu.failures.empty() ||
        !gpu.outliers.empty() || gpu.has_slower_link) {
        return Health::fault;
    }
    if (!gpu.judged || !gpu.gaps.empty() || verdict == results::Verdict::inconclusive) {
        return Health::unjudged;
    }
    return gpu.stale_days                                    ? Health::stale
           : worst > Severity::note || !gpu.oddities.empty() ? Health::warning
                                                             : Health::ok;
}

/// What each machine's newest check found of the machine as a whole, such as too few GPUs.
void add_machine_rows(std::span<const SavedCheck> checks, std::vector<GpuHealth>& gpus) {
    std::map<std::string, const SavedCheck*> newest;
    const auto when = [](const SavedCheck* saved) { return time_of({.time = saved->check.time}); };
    for (const auto& saved : checks) {
        auto& known =
            newest.try_emplace(machine_name({saved.file, {.platform = saved.check.platform}}), &saved).first->second;
        known = when(&saved) >= when(known) ? &saved : known;
    }
    for (const auto& [machine, saved] : newest) {
        GpuHealth row{.machine = machine, .health = Health::fault};
        std::ranges::copy_if(saved->check.warnings, std::back_inserter(row.warnings),
                             [](const auto& each) { return each.severity == Severity::fault; });
        if (!row.warnings.empty()) {
            gpus.push_back(std::move(row));
        }
    }
}

void sum_up(Survey& survey) {
    std::set<std::string_view> machines;
    for (const auto& gpu : survey.gpus) {
        machines.insert(gpu.machine);
        std::ranges::copy(gpu.failures, std::back_inserter(survey.failures));
        std::ranges::copy(gpu.outliers, std::back_inserter(survey.outliers));
        survey.judged_gpus += gpu.judged ? 1 : 0;
        survey.outlying_gpus += gpu.outliers.empty() ? 0 : 1;
        if (gpu.has_own_run() && (!gpu.judged || !gpu.gaps.empty())) {
            survey.unjudged.push_back(gpu.run);
        }
    }
    survey.machines = machines.size();
    std::ranges::stable_sort(survey.outliers, std::greater(), &Outlier::slowdown);
    for (const auto* gpu : survey.troubled()) {
        if (gpu->health >= Health::missing && machines.erase(gpu->machine) > 0) {
            survey.drain.push_back(gpu->machine);
        }
    }
}

}  // namespace

std::string_view health_name(Health health) {
    constexpr std::array names{"ok", "warning", "stale", "unjudged", "missing", "fault"};
    return names.at(static_cast<std::size_t>(health));
}

std::vector<const GpuHealth*> Survey::troubled() const {
    std::vector<const GpuHealth*> list;
    for (const auto& gpu : gpus) {
        if (gpu.health != Health::ok) {
            list.push_back(&gpu);
        }
    }
    std::ranges::stable_sort(list, std::greater(), [](const GpuHealth* gpu) {
        const bool broken =
            !gpu->failures.empty() || (!gpu->warnings.empty() && gpu->warnings.front().severity == Severity::fault);
        return std::tuple(gpu->health, broken, gpu->outliers.empty() ? 0 : gpu->outliers.front().slowdown());
    });
    return list;
}

Survey survey_of(std::span<const Run> runs, std::span<const SavedCheck> checks,
                 std::span<const UnreadableFile> unreadable, const SurveyLimits& limits) {
    History of_gpus;
    for (const auto& run : runs) {
        if (run.result.device) {
            of_gpus.push_back(&run);
        }
    }
    Survey survey{.unreadable = unreadable};
    std::vector<std::vector<Reading>> readings;
    for (const auto& history : histories_of(std::move(of_gpus), Unnamed::apart)) {
        const auto state = present_state_of(history);
        survey.gpus.push_back(own_health(state));
        readings.push_back(readings_of(state));
    }
    hold_to_peers(survey.gpus, readings, limits);
    mark_stale(survey.gpus, limits.stale_days);
    for (auto& gpu : survey.gpus) {
        gpu.health = health_of(gpu);
    }
    std::ranges::move(missing_gpus(survey.gpus), std::back_inserter(survey.gpus));
    add_machine_rows(checks, survey.gpus);
    std::ranges::stable_sort(survey.gpus, {}, [](const GpuHealth& gpu) { return std::tie(gpu.machine, gpu.address); });
    sum_up(survey);
    return survey;
}

}  // namespace slotbench::analysis
