#include "slotbench/analysis/limits.hpp"

#include <fmt/format.h>

#include "slotbench/base/error.hpp"

namespace slotbench::analysis {
namespace {

/// What went wrong within one slot. Returns whether there was anything to check.
bool add_breaches_of(const Group& group, const Pool& pool, double limit, std::vector<Breach>& breaches) {
    for (const auto& entry : pool.runs.back()->result.benchmarks) {
        const auto measured_before = [&](const Pool& each) {
            return (&each != &pool || pool.runs.size() > 1) && each.find(entry.name) != nullptr;
        };
        if (entry.went_wrong() && (measured_before(pool) || measured_before(group.pools.front()))) {
            breaches.push_back({.group = &group, .pool = &pool, .failed = &entry});
        }
    }
    bool checked = false;
    for (const auto& figure : pool.figures) {
        if (figure.disagree) {
            const double change = figure.newest_alone().value / figure.entry().headline.value().value.value_or(1) - 1;
            if (const double worse_by = figure.lower_is_better() ? change : -change; is_above(worse_by, limit)) {
                breaches.push_back({.group = &group, .pool = &pool, .drifted = &figure, .worse_by = worse_by});
            }
            checked = true;
        }
    }
    return checked;
}

}  // namespace

bool is_above(double worse_by, double limit) {
    constexpr double rounding = 1e-12;
    return worse_by > limit + rounding;
}

void require_possible_values(std::span<const Run> runs) {
    for (const auto& run : runs) {
        for (const auto& entry : run.result.benchmarks) {
            const auto& headline = entry.headline;
            if (entry.status == results::Status::measured && headline && headline->value && !usable_value(*headline)) {
                throw Error(
                    ExitCode::bad_input,
                    fmt::format("cannot check {}: its {} is {:g} {}, which no measurement gives. Repeat the run.",
                                run.file, entry.name, *headline->value, entry.unit));
            }
        }
    }
}

std::vector<Breach> breaches_of(const Study& study, double limit) {
    std::vector<Breach> breaches;
    bool checked = false;
    for (const auto& group : study) {
        for (const auto& pool : group.pools) {
            checked = add_breaches_of(group, pool, limit, breaches) || checked;
        }
        for (const auto& comparison : group.comparisons) {
            if (comparison.contrast == Contrast::net_paths) {
                continue;
            }
            for (const auto& difference : comparison.differences) {
                checked = true;
                if (is_above(difference.worse_by(), limit)) {
                    breaches.push_back(
                        {&group, comparison.other, nullptr, nullptr, &comparison, &difference, difference.worse_by()});
                }
            }
        }
    }
    if (!checked && breaches.empty()) {
        throw Error(
            ExitCode::bad_input,
            "--fail-above has no headline to check. Name two files or folders that share a reliable benchmark, the "
            "earlier first.");
    }
    return breaches;
}

}  // namespace slotbench::analysis
