// Copies from one GPU straight into another's VRAM, and loads from it.
#include <fmt/format.h>

#include "../common/chain_writer.hpp"
#include "../common/flow_set.hpp"
#include "short_chase.hpp"
#include "slotbench/benchmarks/several_gpus.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

/// Nothing if data was damaged.
std::optional<double> direct_rate(OpenGpu& from, OpenGpu& to, Engine engine, results::PeerCopy& out) {
    constexpr int rounds = 3;
    FlowSet flows({{from.device.get(), to.device.get(), engine}}, 256 * MiB, fresh_key());
    const auto flow = flows.all();
    wake({&from, &to}, "direct");
    flows.send_small(flow, 16);
    flows.settle(flow);
    std::vector<double> rates;
    for (int count = 0; count < rounds; ++count) {
        const auto round = flows.run_round(flow);
        rates.push_back(round.overlapped_gb_per_s.empty() ? round.whole_gb_per_s[0] : round.overlapped_gb_per_s[0]);
    }
    if (const auto damaged = flows.damaged_words(flow); damaged != 0) {
        out.fail(results::PeerFailure::wrong_data, fmt::format("{} words arrived changed, by {}", damaged,
                                                               engine == Engine::dma ? "copy engine" : "kernel"));
        return std::nullopt;
    }
    return results::rounded(stats::median(rates));
}

std::optional<double> peer_latency_ns(gpu::Device& reader, gpu::Device& owner) {
    const auto buffer = allocate(owner, Memory::vram, ShortChase::buffer_bytes());
    const auto view = reader.map_peer(*buffer);
    ShortChase chase(reader, *view);
    const auto chains = ShortChase::fresh_chains();
    ChainWriter(owner, Memory::vram).write(*buffer, chains);
    std::vector<double> samples;
    for (const auto& chain : chains) {
        const auto taken = chase.walk(chain);
        samples.insert(samples.end(), taken.begin(), taken.end());
    }
    return samples.empty() ? std::nullopt : std::optional(results::rounded(stats::median(samples)));
}

}  // namespace

void copy_directly(OpenGpu& from, OpenGpu& to, results::PeerCopy& out, const std::function<void()>& on_progress) {
    out.status = results::Status::measured;
    out.gb_per_s = direct_rate(from, to, Engine::dma, out);
    // A card that is open twice can copy between its two contexts, but a kernel sees only its own.
    if (!out.gb_per_s || out.from == out.to) {
        return;
    }
    on_progress();
    out.kernel_gb_per_s = direct_rate(from, to, Engine::kernel, out);
    if (!out.kernel_gb_per_s) {
        return;
    }
    on_progress();
    try {
        out.latency_ns = peer_latency_ns(*from.device, *to.device);
    } catch (const gpu::WrongData&) {
        out.fail(results::PeerFailure::wrong_data, "loads from the receiver's VRAM gave wrong words");
    }
}

}  // namespace slotbench::benchmarks
