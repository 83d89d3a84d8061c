// duplex-dma: equal copies in both directions, on two queues.
#include "common/duplex_load.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"

namespace slotbench::benchmarks {

void measure_duplex_dma(Session& session, results::Benchmark& out) {
    if (session.device().copy_queues().size() < 2) {
        throw Unsupported("the device has one queue, and copying both ways at once needs two");
    }
    DuplexLoad load(session, out);
    const auto checked_round = [&] {
        const auto round = load.run_round();
        if (round.damaged_words != 0) {
            reject_work(std::to_string(round.damaged_words) + " words came back changed");
        }
        return std::vector{round.gb_per_s};
    };
    const auto headline = session.sampler.sample({2 * headline_effort.budget_s}, checked_round);
    checked_round();  // brings back the last download that was timed
    out.headline = headline;
    out.peak_gb_per_s = headline.value;
}

}  // namespace slotbench::benchmarks
