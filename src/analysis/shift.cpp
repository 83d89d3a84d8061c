// One answer from many pairs. The work is done on logarithms of ratios, so that fast and slow GPUs count alike.
#include <algorithm>
#include <cmath>
#include <map>

#include "slotbench/analysis/change.hpp"
#include "slotbench/stats/estimate.hpp"

namespace slotbench::analysis {
namespace {

using Pairs = std::span<const std::pair<std::size_t, const Difference*>>;

/// Half of the usual 5 %: the other half is left for single GPUs.
constexpr double false_alarm_rate = 0.025;
constexpr std::size_t least_machines = 5;
constexpr double least_effect = 0.005;
constexpr double many_degrees_of_freedom = 1e6;

template <class Term>
double mean_over(Pairs pairs, Term term) {
    double sum = 0;
    for (const auto& [machine, difference] : pairs) {
        sum += term(*difference);
    }
    return sum / static_cast<double>(pairs.size());
}

/// A host's drift moves all its GPUs together, so they count as one sample, where that leaves enough samples.
std::pair<std::vector<double>, bool> samples_of(Pairs pairs) {
    std::map<std::size_t, std::vector<double>> by_machine;
    std::vector<double> of_gpus;
    for (const auto& [machine, difference] : pairs) {
        by_machine[machine].push_back(of_gpus.emplace_back(std::log(difference->ratio())));
    }
    std::vector<double> of_machines;
    std::ranges::transform(by_machine, std::back_inserter(of_machines),
                           [](const auto& each) { return stats::mean(each.second); });
    const bool enough = of_machines.size() >= least_machines;
    return {enough ? of_machines : of_gpus, enough};
}

double typical_value(const Difference& each) {
    return std::hypot(each.baseline->value, each.other->value) / std::sqrt(2.0);
}

}  // namespace

Shift shift_of(Pairs pairs, std::size_t benchmarks) {
    const auto& first = *pairs.front().second;
    const auto [samples, independent] = samples_of(pairs);
    const auto count = static_cast<double>(samples.size());
    const double mean = stats::mean(samples);
    Shift shift{first.other->key, first.other->unit(), pairs.size()};
    shift.before = std::exp(mean_over(pairs, [](const Difference& each) { return std::log(each.baseline->value); }));
    shift.after = shift.before * std::exp(mean);
    shift.worse = (mean > 0) == first.other->lower_is_better();

    const double errors_in_margin = stats::student_t_95(many_degrees_of_freedom);
    const double floor_margin =
        mean_over(pairs, [](const Difference& each) { return each.floor_margin / typical_value(each); });
    const bool has_spread = samples.size() >= runs_to_measure_spread;
    const double own_variance = mean_over(pairs, [&](const Difference& each) {
        const double variance = has_spread ? each.baseline->within_variance + each.other->within_variance
                                           : std::pow(each.half_width.value_or(0) / errors_in_margin, 2);
        return variance / std::pow(typical_value(each), 2);
    });
    constexpr double least_variance = 1e-12;
    const double error = std::sqrt(std::max({stats::variance(samples), own_variance, least_variance}) / count);
    const double degrees_of_freedom = has_spread ? count - 1 : many_degrees_of_freedom;
    const double margin = stats::student_t_95(degrees_of_freedom) * error;
    shift.ratio = {std::exp(mean - margin), std::exp(mean + margin)};

    // GPUs of a few machines may all have drifted together, which only the floor can allow for.
    const double least = independent || !has_spread ? least_effect : std::max(least_effect, first.other->floor());
    const bool tested =
        stats::two_sided_p(mean / error, degrees_of_freedom) < false_alarm_rate / static_cast<double>(benchmarks);
    const bool plain_in_each = std::ranges::all_of(
        pairs, [&](const auto& each) { return each.second->significant && (each.second->delta > 0) == (mean > 0); });
    if (plain_in_each && std::abs(mean) <= margin) {
        const auto [low, high] = std::ranges::minmax(samples);
        const double reach = std::min(floor_margin, std::min(std::abs(low), std::abs(high)) / 2);
        shift.ratio = {std::exp(low - reach), std::exp(high + reach)};
    }
    // Many samples should narrow the interval. If they do not, the GPUs did not move alike.
    const double widest_margin = floor_margin * std::max(1.0, 3 / std::sqrt(count));
    if (plain_in_each || (tested && std::abs(mean) >= least)) {
        shift.outcome = Outcome::real;
    } else if (std::abs(mean) > std::max(margin, least_effect)) {
        shift.outcome = Outcome::borderline;
    } else if (std::abs(mean) > floor_margin || margin > widest_margin) {
        shift.outcome = Outcome::inconclusive;
    }
    return shift;
}

}  // namespace slotbench::analysis
