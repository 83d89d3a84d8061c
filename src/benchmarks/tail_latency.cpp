// tail-latency: the slowest of many single misses.
#include "common/clocked_chase.hpp"
#include "common/events.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {

void measure_tail_latency(Session& session, results::Benchmark& out) {
    MissChains chains(session, Memory::host, ClockedChase::most_loads);
    ClockedChase chase(session.device(), chains);
    std::vector<double> loads_ns;
    const auto by_batch = session.sampler.sample({2 * headline_effort.budget_s, 32}, [&] {
        std::vector<double> batch;
        for (const auto& walk : chase.run_batch(8).walks_ns) {
            batch.insert(batch.end(), walk.begin(), walk.end());
        }
        loads_ns.insert(loads_ns.end(), batch.begin(), batch.end());
        return batch.empty() ? batch : std::vector{results::percentiles_of(batch).p99};
    });
    describe_events(out, loads_ns, by_batch, &results::Percentiles::p99);
    out.memory = chains.buffer().describe();
    describe_queue(out, session.device().compute());
    out.clock = "shader_clock";
}

}  // namespace slotbench::benchmarks
