#include "clocked_chase.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "events.hpp"
#include "slotbench/stats/estimate.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint32_t without_loads = 0;
constexpr std::uint32_t with_loads = 1;

double resolution_of(const std::vector<double>& ticks) {
    return static_cast<double>(std::accumulate(
        ticks.begin(), ticks.end(), std::uint64_t{0},
        [](std::uint64_t common, double each) { return std::gcd(common, static_cast<std::uint64_t>(each)); }));
}

}  // namespace

ClockedChase::ClockedChase(gpu::Device& device, MissChains& chains) : chains_(&chains) {
    if (!device.info().has_shader_clock) {
        throw Unsupported("the device has no shader clock");
    }
    readings_ =
        allocate(device, Memory::host_readback, sizeof(std::uint32_t) * 2 * most_chains * shared::most_clock_readings);
    device.load_kernel(shared::TailArguments{}, with_loads);
    // A chain of one element ends where it starts, which is what a walk without loads reports.
    chains.chaser().time({step("idle loop", {self_loop_chain(), 0, chains.long_loads()}, 0, without_loads)});
    own_cost_ticks_ = stats::estimate(ticks_of(0, chains.long_loads())).value;
}

gpu::Step ClockedChase::step(std::string_view name, const Walk& walk, std::uint32_t slot, std::uint32_t variant) {
    const auto& chaser = chains_->chaser();
    const shared::TailArguments arguments{arguments_for(walk), slot * shared::most_clock_readings};
    return {name,
            {gpu::Dispatch{
                arguments, {&chains_->buffer(), chaser.reports(), readings_.get()}, chaser.workgroups(), variant}}};
}

std::vector<double> ClockedChase::ticks_of(std::size_t slot, std::size_t loads) const {
    return ticks_between({readings_->words() + slot * shared::most_clock_readings, loads + 1});
}

ClockedChase::Batch ClockedChase::run_batch(std::uint64_t chains) {
    std::uint32_t slots = 0;
    const auto make_step = [&](auto name, const Walk& walk) { return step(name, walk, slots++, with_loads); };
    Batch batch{chains_->chaser().time(chains_->fresh_pairs(std::min(chains, most_chains), make_step))};
    const auto more_ns = extra_ns(batch.times);

    std::vector<std::vector<double>> walks;
    std::vector<double> all_ticks;
    std::vector<double> tick_lengths_ns;
    for (std::size_t pair = 0; pair < more_ns.size(); ++pair) {
        const auto brief = ticks_of(2 * pair, chains_->short_loads());
        const auto full = ticks_of(2 * pair + 1, chains_->long_loads());
        const double more_ticks = std::reduce(full.begin(), full.end()) - std::reduce(brief.begin(), brief.end());
        if (more_ticks > 0 && more_ns[pair] > 0) {
            tick_lengths_ns.push_back(more_ns[pair] / more_ticks);
        }
        walks.emplace_back(full.begin() + 1, full.end());  // the first also waits for the loop's code
        all_ticks.insert(all_ticks.end(), full.begin() + 1, full.end());
    }
    const double load_ticks = stats::median(all_ticks) - own_cost_ticks_;
    if (load_ticks <= 10 * resolution_of(all_ticks)) {
        throw Unsupported("the shader clock is too coarse to time one read");
    }
    if (tick_lengths_ns.empty()) {
        return batch;
    }
    // The median passes over the pairs into which another program's turn on the GPU fell.
    const double tick_ns = stats::median(tick_lengths_ns);
    const auto agreeing =
        std::ranges::count_if(tick_lengths_ns, [&](double each) { return std::abs(each / tick_ns - 1) < 0.03; });
    batch.is_precise = 2 * static_cast<std::size_t>(agreeing) > more_ns.size() && own_cost_ticks_ < 0.1 * load_ticks;
    for (auto& walk : walks) {
        std::ranges::transform(walk, walk.begin(),
                               [&](double ticks) { return std::max(0.0, ticks - own_cost_ticks_) * tick_ns; });
    }
    batch.walks_ns = std::move(walks);
    return batch;
}

}  // namespace slotbench::benchmarks
