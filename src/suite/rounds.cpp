#include "rounds.hpp"

#include <algorithm>
#include <tuple>

#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {

void add_round(results::Benchmark& benchmark, const results::Benchmark& round, When when, double precision_percent) {
    if (round.failure == results::Failure::wrong_data || round.failure == results::Failure::device_lost) {
        benchmark = round;
        return;
    }
    const auto method_of = [](const results::Benchmark& each) {
        return std::tie(each.clock, each.queue, each.copied_as_images, each.dma_memory_obstacle);
    };
    if (!benchmark.headline || !round.headline || method_of(benchmark) != method_of(round)) {
        return;
    }
    const auto join = [&](auto& own, const auto& more) {
        own.insert(when == When::earlier ? own.begin() : own.end(), more.begin(), more.end());
    };
    auto& headline = *benchmark.headline;
    if (benchmark.rounds.empty()) {
        benchmark.rounds = {headline.value.value()};
    }
    join(benchmark.rounds, std::vector{round.headline->value.value()});
    join(benchmark.activity, round.activity);
    join(headline.samples, round.headline->samples);

    const auto pooled = results::point_from(headline.samples);
    headline.value = pooled.value;
    headline.ci95 = pooled.ci95;
    const bool precise = pooled.ci95.value()[1] <= *pooled.value * (1 + precision_percent / 100);
    headline.stopped_by = precise ? results::StoppedBy::precision : results::StoppedBy::time_budget;
    benchmark.peak_gb_per_s = std::max(benchmark.peak_gb_per_s, round.peak_gb_per_s);
    benchmark.longest_submission_ms = std::max(benchmark.longest_submission_ms, round.longest_submission_ms);
    if (round.slowest_link && benchmark.slowest_link && round.slowest_link->is_slower_than(*benchmark.slowest_link)) {
        benchmark.slowest_link = round.slowest_link;
    }
    if (round.gpu_clocks && (round.gpu_clocks->core_is_idle() || round.gpu_clocks->memory_is_idle())) {
        benchmark.gpu_clocks = round.gpu_clocks;
    }
}

}  // namespace slotbench::suite
