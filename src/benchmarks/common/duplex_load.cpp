#include "duplex_load.hpp"

namespace slotbench::benchmarks {
namespace {

using QueuePair = std::array<gpu::Queue*, 2>;

void use_queues(FlowSet& flows, const QueuePair& queues) {
    flows.use_queue(0, *queues[0]);
    flows.use_queue(1, *queues[1]);
}

/// Two queues may feed one engine, and the driver does not say which do, so every pair is tried.
QueuePair fastest_queues(FlowSet& flows, const std::vector<gpu::Queue*>& queues, QueuePair best) {
    constexpr double clearly_faster = 1.03;
    const auto rate_on = [&](const QueuePair& pair) {
        use_queues(flows, pair);
        return sum_of(flows.run_round(flows.all()).whole_gb_per_s);
    };
    const auto preferred = best;
    double best_gb_per_s = std::max(rate_on(preferred), rate_on(preferred));
    for (auto* upload : queues) {
        for (auto* download : queues) {
            const QueuePair pair{upload, download};
            const double gb_per_s = upload != download && pair != preferred ? rate_on(pair) : 0;
            // A busy host may have slowed the holder's rounds, so a challenger must also win a second bout.
            if (gb_per_s > clearly_faster * best_gb_per_s &&
                rate_on(pair) > clearly_faster * std::max(best_gb_per_s, rate_on(best))) {
                best = pair;
                best_gb_per_s = gb_per_s;
            }
        }
    }
    return best;
}

}  // namespace

FlowSet duplex_flows(Session& session, results::Benchmark& out) {
    auto& device = session.device();
    const auto offered = device.copy_queues();
    FlowSet flows({{.to = &device}, {.from = &device}}, 256 * MiB, session.random_key());
    const QueuePair preferred{offered.at(0), offered.at(offered.size() > 1 ? 1 : 0)};
    use_queues(flows, preferred);
    session.sampler.wake();
    flows.settle(flows.all());
    const auto queues = fastest_queues(flows, offered, preferred);
    use_queues(flows, queues);

    // Images are known to help only on copy engines.
    const auto* described = queues[0]->describe().transfer_only ? queues[1] : queues[0];
    if (described->describe().transfer_only && flows.try_images(flows.all())) {
        out.copied_as_images = true;
    }
    if (queues != preferred || out.copied_as_images) {
        flows.settle(flows.all());
    }
    describe_dma(out, device, *described, flows.source(0));  // it claims a copy engine only if both have one
    return flows;
}

}  // namespace slotbench::benchmarks
