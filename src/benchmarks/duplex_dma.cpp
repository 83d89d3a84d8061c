// duplex-dma: an upload and a download at once, on two queues. The figure is the sum of their rates while both ran.
#include "common/duplex_load.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"

namespace slotbench::benchmarks {
namespace {

/// The two copies take turns on this GPU, or their queues have no timestamps to show that they do not.
struct NoOverlap {};

}  // namespace

void measure_duplex_dma(Session& session, results::Benchmark& out) {
    constexpr int most_rejected_rounds = 8;
    constexpr Effort effort{2 * headline_effort.budget_s};
    if (session.device().copy_queues().size() < 2) {
        throw Unsupported("the device has one queue, and copying both ways at once needs two");
    }
    auto flows = duplex_flows(session, out);
    const auto checked_round = [&] {
        auto round = flows.run_round(flows.all());
        if (const auto words = flows.damaged_words(flows.all()); words != 0) {
            reject_work(std::to_string(words) + " words came back changed");
        }
        return round;
    };
    try {
        out.headline = session.sampler.sample(effort, [&] {
            for (int rejected = 0; rejected < most_rejected_rounds; ++rejected) {
                if (const auto rates = checked_round().overlapped_gb_per_s; !rates.empty()) {
                    return std::vector{sum_of(rates)};
                }
            }
            throw NoOverlap();
        });
    } catch (const NoOverlap&) {
        out.headline =
            session.sampler.sample(effort, [&] { return std::vector{sum_of(checked_round().whole_gb_per_s)}; });
        out.clock = "host";
    }
    out.peak_gb_per_s = out.headline->value;
}

}  // namespace slotbench::benchmarks
