#include "slotbench/analysis/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::analysis {
namespace {

const results::Warning* first_fault_among(const std::vector<results::Warning>& warnings) {
    const auto found = std::ranges::find(warnings, results::Severity::fault, &results::Warning::severity);
    return found == warnings.end() ? nullptr : &*found;
}

bool measured_reliably(const results::Result& result, const results::Benchmark* entry) {
    return entry != nullptr && entry->status == results::Status::measured && result.doubt(*entry) == nullptr;
}

bool asks_the_same(const results::Expectations& a, const results::Expectations& b) {
    return a.link == b.link && a.min_gb_per_s == b.min_gb_per_s;
}

/// Some faults show only to a counter, to a check, beside other GPUs, or under what the user asked for.
bool would_show(const Run& later, const Run& earlier, std::string_view code) {
    const auto then = earlier.scope.value_or(CheckScope{.expected = earlier.result.expected});
    const auto now = later.scope.value_or(CheckScope{.expected = later.result.expected});
    if (code == "pcie_errors" || code == "past_pcie_errors") {
        return later.result.slot && later.result.slot->pcie_errors;
    }
    if (code == "expectation_missed") {
        return asks_the_same(then.expected, now.expected);
    }
    if (code == "rate_low") {
        return later.scope || !earlier.scope;
    }
    if (code == "slower_than_like_cards") {
        return now.gpus_checked >= then.gpus_checked;
    }
    const bool needs_company =
        code == "data_errors" || code == "peer_data_errors" || code == "peer_hang" || code == "lost_under_full_load";
    return !needs_company || !then.together || (now.together && now.gpus_checked >= then.gpus_checked);
}

/// Another label may stand for another riser, but a check speaks for the machine as it is.
bool has_same_setup(const Run& later, const Run& earlier) {
    const auto& now = later.result;
    const auto& then = earlier.result;
    if (now.source != then.source || !now.device || (then.slot && !is_same_slot(now, then))) {
        return false;
    }
    return earlier.is_unmeasured() ||
           (gpu_of(now) == gpu_of(then) && (later.scope || slot_name(now) == slot_name(then)));
}

}  // namespace

std::optional<results::Warning> fault_in(const Run& run) {
    if (const auto* fault = first_fault_among(run.result.warnings)) {
        return *fault;
    }
    for (const auto& entry : run.result.benchmarks) {
        if (const auto* fault = first_fault_among(entry.warnings)) {
            return *fault;
        }
        if (entry.went_wrong()) {
            return results::Warning("benchmark_failed", fmt::format("{} failed: {}", key_text(benchmark_key(entry)),
                                                                    entry.what_went_wrong()));
        }
    }
    if (const auto link = degraded_link(run.result)) {
        return results::Warning(link->load.width < link->best.width ? results::WarningCode("link_narrow")
                                                                    : results::WarningCode("link_slow"),
                                fmt::format("The link ran at {}, though both its ends allow {}.",
                                            format_link(link->load), format_link(link->best)));
    }
    return std::nullopt;
}

bool clears(const Run& later, const Run& earlier) {
    const auto& now = later.result;
    if (now.benchmarks.empty() || fault_in(later)) {
        return false;
    }
    if (earlier.is_unmeasured()) {
        return true;
    }
    const auto loads_link = [&](const results::Benchmark& entry) {
        return measured_reliably(now, &entry) && results::spec_of(entry.name).link_use != results::LinkUse::none;
    };
    // A soak finds what a short load does not.
    const auto was_repeated = [&](const results::Benchmark& entry) {
        const bool matters = entry.went_wrong() || first_fault_among(entry.warnings) != nullptr ||
                             (entry.name == "soak" && !degraded_link(earlier.result));
        return !matters || measured_reliably(now, now.measured(entry.name));
    };
    const auto was_sought = [&](const results::Warning& warning) {
        return warning.severity != results::Severity::fault || would_show(later, earlier, warning.code);
    };
    return later.verdict != results::Verdict::inconclusive && std::ranges::any_of(now.benchmarks, loads_link) &&
           (!degraded_link(earlier.result) || (now.slot && now.slot->link.load.gb_per_s())) &&
           std::ranges::all_of(earlier.result.benchmarks, was_repeated) &&
           std::ranges::all_of(earlier.result.warnings, was_sought);
}

void mark_cleared_faults(std::span<Group> groups, const std::vector<const Run*>& runs) {
    constexpr std::size_t most_tried = 16;  // or a long history would cost its square
    const auto place_of = [](const Run* run) {
        return std::pair(machine_of(run->result), position_of(run->result).address);
    };
    std::map<std::pair<Machine, std::string>, std::vector<std::pair<Pool*, const Run*>>> faulty;
    for (auto& group : groups) {
        for (auto& pool : group.pools) {
            for (const auto* run : pool.runs) {
                if (run->result.device && time_of(run->result) && fault_in(*run)) {
                    faulty[place_of(run)].emplace_back(&pool, run);
                }
            }
        }
    }
    std::map<std::pair<Machine, std::string>, std::vector<const Run*>> sound;
    for (const auto* run : runs) {
        if (!faulty.empty() && faulty.contains(place_of(run)) && !fault_in(*run)) {
            sound[place_of(run)].push_back(run);
        }
    }
    for (auto& [place, history] : sound) {
        sort_by_time(history);
        for (const auto& [pool, run] : faulty.at(place)) {
            const auto* earlier = run;
            if (std::ranges::any_of(std::span(history).last(std::min(history.size(), most_tried)),
                                    [&](const Run* later) {
                                        return time_of(later->result) > time_of(earlier->result) &&
                                               has_same_setup(*later, *earlier) && clears(*later, *earlier);
                                    })) {
                pool->cleared.insert(run);
            }
        }
    }
}

bool has_fault(const Pool& pool) {
    return std::ranges::any_of(pool.runs, [&](const Run* run) {
        const auto is_damaged = [](const results::Benchmark& entry) { return entry.data_errors > 0U; };
        return !pool.cleared.contains(run) &&
               (run == pool.runs.back() ? fault_in(*run).has_value()
                                        : std::ranges::any_of(run->result.benchmarks, is_damaged));
    });
}

bool is_before_repair(const Pool& pool) {
    return pool.cleared.size() == pool.runs.size();
}

}  // namespace slotbench::analysis
