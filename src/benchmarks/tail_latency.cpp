// tail-latency: every load of a chase of misses, timed by the shader's own clock. That clock has no stated unit, so
// each batch measures it against the queue's.
#include <algorithm>
#include <numeric>

#include "common/events.hpp"
#include "common/miss_chains.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

class ClockedChase {
public:
    static constexpr std::uint32_t chains_per_batch = 8;

    explicit ClockedChase(Session& session)
        : chains_(session, Memory::host, shared::most_clock_readings - 1),
          readings_(allocate(session.device(), Memory::host_readback,
                             std::uint64_t{4} * 2 * chains_per_batch * shared::most_clock_readings)),
          loads_(chains_.long_loads()) {
        session.device().load_kernel(shared::TailArguments{}, with_loads);
        // A chain of one element ends where it starts, which is what a walk without loads reports.
        chains_.chaser().time({step("idle loop", {plain_chain(4, 4, false, 0), 0, loads_}, 0, without_loads)});
        const auto empty = ticks_of(0, loads_);
        own_cost_ticks_ = stats::estimate(empty).value;
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return chains_.buffer(); }

    /// The time of each load in ns; none if noise spoiled the measuring of the clock.
    std::vector<double> run_batch() {
        std::uint32_t slots = 0;
        const auto steps = chains_.fresh_pairs(chains_per_batch,
                                               [&](auto name, const Walk& walk) { return step(name, walk, slots++); });
        const auto more_ns = extra_ns(chains_.chaser().time(steps));

        std::vector<double> ticks;
        std::vector<double> tick_lengths_ns;
        for (std::uint32_t slot = 0; slot < slots; slot += 2) {
            const auto brief = ticks_of(slot, chains_.short_loads());
            const auto full = ticks_of(slot + 1, loads_);
            const double more_ticks = std::reduce(full.begin(), full.end()) - std::reduce(brief.begin(), brief.end());
            if (more_ticks > 0 && more_ns[slot / 2] > 0) {
                tick_lengths_ns.push_back(more_ns[slot / 2] / more_ticks);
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
    static constexpr std::uint32_t without_loads = 0;
    static constexpr std::uint32_t with_loads = 1;

    gpu::Step step(std::string_view name, const Walk& walk, std::uint32_t slot, std::uint32_t variant = with_loads) {
        const auto& chaser = chains_.chaser();
        const shared::TailArguments arguments{arguments_for(walk), slot * shared::most_clock_readings};
        return {
            name,
            {gpu::Dispatch{arguments, {&buffer(), chaser.reports(), readings_.get()}, chaser.workgroups(), variant}}};
    }

    [[nodiscard]] std::vector<double> ticks_of(std::size_t slot, std::size_t loads) const {
        return ticks_between({readings_->words() + slot * shared::most_clock_readings, loads + 1});
    }

    void require_fine_clock(const std::vector<double>& ticks) const {
        const auto resolution = std::accumulate(
            ticks.begin(), ticks.end(), std::uint64_t{0},
            [](std::uint64_t common, double each) { return std::gcd(common, static_cast<std::uint64_t>(each)); });
        if (stats::median(ticks) - own_cost_ticks_ <= 10 * static_cast<double>(resolution)) {
            throw Unsupported("the shader clock is too coarse to time one load");
        }
    }

    MissChains chains_;
    std::unique_ptr<gpu::Buffer> readings_;
    std::uint64_t loads_;
    double own_cost_ticks_ = 0;
};

}  // namespace

void measure_tail_latency(Session& session, results::Benchmark& out) {
    if (!session.info().has_shader_clock) {
        throw Unsupported("the device has no shader clock");
    }
    ClockedChase chase(session);
    std::vector<double> loads_ns;
    const auto by_batch = session.sampler.sample({2 * headline_effort.budget_s, 32}, [&] {
        const auto batch = chase.run_batch();
        loads_ns.insert(loads_ns.end(), batch.begin(), batch.end());
        return batch.empty() ? batch : std::vector{results::percentiles_of(batch).p99};
    });
    describe_events(out, loads_ns, by_batch, &results::Percentiles::p99);
    out.memory = chase.buffer().describe();
    describe_queue(out, session.device().compute());
    out.clock = "shader_clock";
}

}  // namespace slotbench::benchmarks
