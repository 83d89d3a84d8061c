#include "slotbench/analysis/outliers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/floors.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

/// Normal noise passes five standard deviations about once in three million headlines.
constexpr double least_deviations = 5;
constexpr double deviation_per_mad = 1.4826;
constexpr double least_effect = 0.1;
constexpr double least_effect_in_floors = 3;

struct Reading {
    const Run* run;
    const results::Benchmark* benchmark;
    double value;
    bool lower_is_better;
};

/// The readings of one benchmark in one position, by GPU.
using Cohort = std::map<std::size_t, std::vector<Reading>>;

/// Driver and BIOS are left out, since a stray one is what the user is looking for.
std::string position_key(const results::Result& result) {
    const auto address = result.device ? result.device->address.value_or("") : "";
    return key_from({hardware_key(result), address.empty() ? slot_name(result) : address,
                     std::string(name_of(result.source)), measuring_options_key(result)});
}

/// Where times are equal or missing, the middle one.
Reading newest_reading(std::vector<Reading> readings) {
    const auto time_of = [](const Reading& reading) { return reading.run->result.time; };
    const auto newest = time_of(std::ranges::max(readings, {}, time_of));
    std::erase_if(readings, [&](const Reading& reading) { return time_of(reading) != newest; });
    std::ranges::sort(readings, {}, &Reading::value);
    return readings[readings.size() / 2];
}

void judge_cohort(const Cohort& cohort, std::vector<Outlier>& outliers, std::set<std::size_t>& outlying) {
    std::vector<std::pair<std::size_t, Reading>> newest;
    std::vector<double> values;
    for (const auto& [gpu, readings] : cohort) {
        values.push_back(newest.emplace_back(gpu, newest_reading(readings)).second.value);
    }
    const double median = stats::median(values);
    const double deviation = stats::median_absolute_deviation(values);
    for (const auto& [gpu, reading] : newest) {
        const double worse = reading.lower_is_better ? reading.value - median : median - reading.value;
        const double effect =
            std::max(least_effect, least_effect_in_floors * run_to_run_floor(reading.benchmark->name));
        if (worse > least_deviations * deviation_per_mad * deviation && worse > effect * median) {
            outliers.push_back(
                {reading.run, reading.benchmark, reading.value, median, deviation, values.size(), worse / median});
            outlying.insert(gpu);
        }
    }
}

}  // namespace

Survey survey_of(std::span<const Run> runs) {
    std::map<std::string, std::size_t> gpu_numbers;
    std::map<std::size_t, const Run*> unjudged;
    std::map<std::string, Cohort> cohorts;
    std::map<std::pair<std::size_t, std::string>, Failure> newest_attempts;
    for (const auto& run : runs) {
        const auto& result = run.result;
        if (!result.device || result.source == results::Source::published) {
            continue;
        }
        // Files that name no machine can only be taken for a machine each.
        const auto machine = result.platform.machine.value_or("").empty() ? run.file : machine_key(result);
        const auto name = key_from({machine, result.device->address.value_or(slot_name(result))});
        const auto gpu = gpu_numbers.try_emplace(name, gpu_numbers.size()).first->second;
        unjudged.emplace(gpu, &run);
        for (const auto& entry : result.benchmarks) {
            auto& newest = newest_attempts[{gpu, entry.name}];
            if (newest.run == nullptr || std::tuple(result.time, entry.went_wrong()) >
                                             std::tuple(newest.run->result.time, newest.benchmark->went_wrong())) {
                newest = {&run, &entry};
            }
        }
        const auto position = position_key(result);
        for (const auto& figure : pool_of({&run}).figures) {
            cohorts[key_from({figure.key.name, figure.unit()}) + position][gpu].push_back(
                {&run, &figure.entry(), figure.value, figure.lower_is_better()});
        }
    }
    Survey survey;
    for (const auto& [key, attempt] : newest_attempts) {
        if (attempt.benchmark->went_wrong()) {
            survey.failures.push_back(attempt);
        }
    }
    std::set<std::size_t> outlying;
    for (const auto& [key, cohort] : cohorts) {
        if (cohort.size() >= least_peers) {
            judge_cohort(cohort, survey.outliers, outlying);
            for (const auto& [gpu, readings] : cohort) {
                unjudged.erase(gpu);
            }
        }
    }
    std::ranges::stable_sort(survey.outliers, std::greater(), &Outlier::slowdown);
    survey.judged_gpus = gpu_numbers.size() - unjudged.size();
    survey.outlying_gpus = outlying.size();
    for (const auto& [gpu, run] : unjudged) {
        survey.unjudged.push_back(run);
    }
    return survey;
}

}  // namespace slotbench::analysis
