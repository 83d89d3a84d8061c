#include "slotbench/analysis/outliers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

/// Normal noise passes five standard deviations about once in three million headlines.
constexpr double least_deviations = 5;
constexpr double deviation_per_mad = 1.4826;
constexpr double least_effect = 0.1;
constexpr double least_effect_in_floors = 3;

/// Driver and BIOS are left out, since a stray one is what the user is looking for.
using CohortKey = std::tuple<std::string, std::string, Method, Position, Hardware, results::Source, Conditions>;
using Cohort = std::vector<std::pair<const Run*, Figure>>;

void judge_cohort(const Cohort& cohort, std::vector<Outlier>& outliers) {
    std::vector<double> values;
    std::ranges::transform(cohort, std::back_inserter(values), [](const auto& each) { return each.second.value; });
    const double median = stats::median(values);
    const double deviation = stats::median_absolute_deviation(values);
    for (const auto& [run, figure] : cohort) {
        const double worse = figure.lower_is_better() ? figure.value - median : median - figure.value;
        const double effect = std::max(least_effect, least_effect_in_floors * figure.spec().floor_percent / 100);
        if (worse > least_deviations * deviation_per_mad * deviation && worse > effect * median) {
            outliers.push_back({run, &figure.entry(), figure.value, median, deviation, values.size(), worse / median});
        }
    }
}

/// Files that name no machine can only be taken for a machine each.
auto gpu_key(const Run& run) {
    const auto machine = machine_of(run.result);
    return std::tuple(machine.id.empty() ? run.file : "", machine, position_of(run.result));
}

}  // namespace

Survey survey_of(std::span<const Run> runs) {
    std::map<decltype(gpu_key({})), const Run*> unjudged;
    std::map<std::pair<decltype(gpu_key({})), std::string>, Failure> newest;
    for (const auto& run : runs) {
        if (run.result.device && run.result.source != results::Source::published) {
            unjudged.emplace(gpu_key(run), &run);
            for (const auto& entry : run.result.benchmarks) {
                auto& known = newest.try_emplace({gpu_key(run), entry.name}, Failure{&run, &entry}).first->second;
                if (std::tuple(run.result.time, entry.went_wrong()) >
                    std::tuple(known.run->result.time, known.benchmark->went_wrong())) {
                    known = {&run, &entry};
                }
            }
        }
    }
    Survey survey;
    std::map<CohortKey, Cohort> cohorts;
    for (const auto& [key, attempt] : newest) {
        const auto& result = attempt.run->result;
        if (attempt.benchmark->went_wrong()) {
            survey.failures.push_back(attempt);
        } else if (const auto pool = pool_of({attempt.run}); const auto* figure = pool.find(key.second)) {
            cohorts[{key.second, figure->unit(), figure->method, position_of(result), hardware_of(result),
                     result.source, measuring_options_of(result)}]
                .emplace_back(attempt.run, *figure);
        }
    }
    for (const auto& [key, cohort] : cohorts) {
        if (cohort.size() >= least_peers) {
            judge_cohort(cohort, survey.outliers);
            for (const auto& [run, figure] : cohort) {
                survey.judged_gpus += unjudged.erase(gpu_key(*run));
            }
        }
    }
    std::ranges::stable_sort(survey.outliers, std::greater(), &Outlier::slowdown);
    std::set<decltype(gpu_key({}))> outlying;
    for (const auto& outlier : survey.outliers) {
        survey.outlying_gpus += outlying.insert(gpu_key(*outlier.run)).second ? 1 : 0;
    }
    std::ranges::transform(unjudged, std::back_inserter(survey.unjudged), [](const auto& each) { return each.second; });
    return survey;
}

}  // namespace slotbench::analysis
