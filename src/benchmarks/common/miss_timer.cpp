#include "miss_timer.hpp"

#include <algorithm>

#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {

double mean_without_gaps(const std::vector<double>& loads_ns) {
    // An H100's slowest true loads take 8 times the median, and another program's turn about 2,000 times.
    const double longest_ns = 20 * stats::median(loads_ns);
    auto kept = loads_ns;
    std::erase_if(kept, [&](double each) { return each > longest_ns; });
    return stats::mean(kept);
}

double lost_time_share(const gpu::StepTimes& times) {
    constexpr double shortest_turn_ns = 100e3;
    double lost_ns = 0;
    double total_ns = 0;
    for (const auto name : {page_tables_step, short_step, long_step}) {
        const auto steps_ns = times.all(name);
        const double usual_ns = stats::median(steps_ns);
        for (const double taken_ns : steps_ns) {
            total_ns += taken_ns;
            lost_ns += taken_ns - usual_ns > std::max(shortest_turn_ns, usual_ns / 2) ? taken_ns - usual_ns : 0;
        }
    }
    return lost_ns / total_ns;
}

MissTimer::MissTimer(Session& session, Memory memory)
    : session_(&session),
      crosses_link_(memory == Memory::host && session.info().crosses_pcie),
      chains_(session, memory, crosses_link_ ? ClockedChase::most_loads : MissChains::usual_most_loads),
      batch_(static_cast<std::uint64_t>(std::min(16.0, 10e6 / chains_.long_walk_ns()))) {
    // That kernel has vector loads only.
    if (crosses_link_ && session.options.loads == results::LoadKind::vector &&
        session.device().compute().uses_timestamps() && !shader_clock_passes_trial()) {
        clocked_.reset();
    }
}

bool MissTimer::shader_clock_passes_trial() {
    try {
        clocked_.emplace(session_->device(), chains_);
        bool passed = false;
        for (int attempt = 0; attempt < 3 && !passed; ++attempt) {
            passed = clocked_->run_batch(std::min<std::uint64_t>(batch_, 5)).is_precise;
        }
        return passed;
    } catch (const Unsupported&) {
        return false;
    }
}

std::vector<double> MissTimer::take_samples() {
    const auto keep = [&](const gpu::StepTimes& times) {
        all_steps_.steps.insert(all_steps_.steps.end(), times.steps.begin(), times.steps.end());
    };
    if (!clocked_) {
        auto& chaser = chains_.chaser();
        const auto times = chaser.time(
            chains_.fresh_pairs(batch_, [&](auto name, const Walk& walk) { return chaser.step(name, walk); }));
        keep(times);
        return ns_per_unit(times, chains_.long_loads() - chains_.short_loads());
    }
    const auto batch = clocked_->run_batch(batch_);
    keep(batch.times);
    std::vector<double> samples;
    if (batch.is_precise) {
        for (const auto& walk : batch.walks_ns) {
            samples.push_back(mean_without_gaps(walk));
            all_loads_ns_.insert(all_loads_ns_.end(), walk.begin(), walk.end());
        }
    }
    return samples;
}

void MissTimer::measure(results::Benchmark& out) {
    // Cores differ in their distance from the link, and the link wanders, so precision counts only once every workgroup
    // has had its turn. A look between benchmarks is short, but must outlast a desktop's frame and an upload's pause.
    auto& sampler = session_->sampler;
    const auto effort =
        sampler.turn == Turn::extra ? Effort{0.04, 1000} : Effort{0.1, std::max(16U, chains_.chaser().workgroups())};
    out.headline = sampler.sample(effort, [&] { return take_samples(); });
    out.memory = chains_.buffer().describe();
    auto& queue = session_->device().compute();
    describe_queue(out, queue);
    results::Activity seen{results::rounded(stats::median(out.headline->samples))};
    if (clocked_) {
        out.clock = "shader_clock";
        seen.fastest_load_ns = results::rounded(stats::quantile(stats::sorted(all_loads_ns_), 0.002));
    }
    if (queue.uses_timestamps()) {
        seen.lost_time_share = results::rounded(lost_time_share(all_steps_), 3);
    }
    if (crosses_link_) {
        out.activity = {seen};
    }
}

}  // namespace slotbench::benchmarks
