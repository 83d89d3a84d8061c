// tail-latency: every load of a chase of misses, timed by the shader's own clock. That clock has no stated unit, so
// each batch measures it against the queue's.
#include <tail.spv.h>

#include <algorithm>
#include <numeric>

#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/events.hpp"
#include "slotbench/benchmarks/miss_pool.hpp"
#include "slotbench/benchmarks/sampling.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

class ClockedChase {
public:
    static constexpr std::uint32_t chains_per_batch = 8;

    explicit ClockedChase(Session& session)
        : pool_(session, Place::host),
          readings_(session.allocate(Place::cached_host,
                                     std::uint64_t{4} * 2 * chains_per_batch * shared::most_clock_readings)),
          with_loads_(session.pipelines(), {tail_spv, 1}, {&pool_.buffer(), &pool_.chaser().reports(), &readings_}),
          without_loads_(session.pipelines(), {tail_spv, 0}, {&pool_.buffer(), &pool_.chaser().reports(), &readings_}),
          loads_(std::min<std::uint64_t>(pool_.long_loads(), shared::most_clock_readings - 1)) {
        // A chain of one element ends where it starts, which is what a walk without loads reports.
        pool_.chaser().time({dispatch(without_loads_, {plain_chain(4, 4, false, 0), 0, loads_}, 0)});
        const auto empty = ticks_of(0, loads_);
        own_cost_ticks_ = stats::estimate(empty).value;
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return pool_.buffer(); }

    /// The time of each load in ns; none if noise spoiled the measuring of the clock.
    std::vector<double> run_batch() {
        auto& chaser = pool_.chaser();
        const auto short_loads = short_walk_for(loads_);
        std::vector<gpu::Step> steps;
        std::uint32_t slots = 0;
        for (const auto& chain : pool_.fresh_chains(chains_per_batch, short_loads + loads_)) {
            const auto workgroup = chaser.next_workgroup();
            steps.push_back(pool_.prepare(chain, workgroup));
            steps.push_back(dispatch(with_loads_, {chain, 0, short_loads, shared::warm_nothing, workgroup}, slots++));
            steps.push_back(
                dispatch(with_loads_, {chain, short_loads, loads_, shared::warm_nothing, workgroup}, slots++));
        }
        const auto times_ns = chaser.time(steps);

        std::vector<double> ticks;
        std::vector<double> tick_lengths_ns;
        for (std::uint32_t slot = 0; slot < slots; slot += 2) {
            const auto brief = ticks_of(slot, short_loads);
            const auto full = ticks_of(slot + 1, loads_);
            const auto step = std::size_t{slot} / 2 * 3;
            const double more_ticks = std::reduce(full.begin(), full.end()) - std::reduce(brief.begin(), brief.end());
            if (more_ticks > 0 && times_ns[step + 2] > times_ns[step + 1]) {
                tick_lengths_ns.push_back((times_ns[step + 2] - times_ns[step + 1]) / more_ticks);
            }
            ticks.insert(ticks.end(), full.begin() + 1, full.end());  // the first also waits for the loop's code
        }
        require_fine_clock(ticks);
        if (tick_lengths_ns.empty()) {
            return {};
        }
        const double tick_ns = stats::median(tick_lengths_ns);
        std::ranges::transform(ticks, ticks.begin(),
                               [&](double each) { return std::max(0.0, each - own_cost_ticks_) * tick_ns; });
        return ticks;
    }

private:
    gpu::Step dispatch(const gpu::Kernel& kernel, const Walk& walk, std::uint32_t slot) {
        const shared::TailArguments arguments{pool_.chaser().expect(walk), slot * shared::most_clock_readings};
        return [this, &kernel, arguments](VkCommandBuffer commands) {
            kernel.dispatch(commands, arguments, pool_.chaser().workgroups());
        };
    }

    [[nodiscard]] std::vector<double> ticks_of(std::size_t slot, std::size_t loads) const {
        return ticks_between({readings_.words() + slot * shared::most_clock_readings, loads + 1});
    }

    void require_fine_clock(const std::vector<double>& ticks) const {
        const auto step = std::accumulate(
            ticks.begin(), ticks.end(), std::uint64_t{0},
            [](std::uint64_t common, double each) { return std::gcd(common, static_cast<std::uint64_t>(each)); });
        if (stats::median(ticks) - own_cost_ticks_ <= 10 * static_cast<double>(step)) {
            throw Unsupported("the shader clock is too coarse to time one load");
        }
    }

    MissPool pool_;
    gpu::Buffer readings_;
    gpu::Kernel with_loads_;
    gpu::Kernel without_loads_;
    std::uint64_t loads_;
    double own_cost_ticks_ = 0;
};

}  // namespace

void measure_tail_latency(Session& session, results::Benchmark& out) {
    if (!session.info().has_shader_clock) {
        throw Unsupported("the device has no shader clock (VK_KHR_shader_clock)");
    }
    ClockedChase chase(session);
    std::vector<double> loads_ns;
    const auto by_batch = sample_point(session, {2 * headline_effort.budget_s, 32}, [&] {
        const auto batch = chase.run_batch();
        loads_ns.insert(loads_ns.end(), batch.begin(), batch.end());
        return batch.empty() ? batch : std::vector{results::percentiles_of(batch).p99};
    });
    describe_events(out, loads_ns, by_batch, &results::Percentiles::p99);
    session.record_memory(out, chase.buffer());
    Session::record_queue(out, session.compute());
    out.clock = "shader_clock";
}

}  // namespace slotbench::benchmarks
