// What GPUs get of the way to the host, alone and together.
#include <algorithm>

#include "../common/flow_set.hpp"
#include "short_chase.hpp"
#include "slotbench/benchmarks/several_gpus.hpp"
#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {

HostTraffic::HostTraffic(std::vector<OpenGpu*> gpus, Direction direction)
    : gpus_(std::move(gpus)), name_(direction == Direction::upload ? "shared-upload" : "shared-download") {
    constexpr std::uint64_t host_bytes = 2 * GiB;
    std::vector<Flow> flows;
    for (auto* gpu : gpus_) {
        auto& flow = flows.emplace_back(Flow{.node = gpu->node});
        (direction == Direction::upload ? flow.to : flow.from) = gpu->device.get();
    }
    flows_ = std::make_unique<FlowSet>(
        flows, std::clamp(round_down(host_bytes / gpus_.size(), MiB), 16 * MiB, 256 * MiB), fresh_key());
    get_ready(flows_->all(), flows_->all(), name_);
    flows_->try_images(flows_->all());
}

HostTraffic::~HostTraffic() = default;

void HostTraffic::get_ready(const Selection& gpus, const Selection& copying, std::string_view benchmark) {
    std::vector<OpenGpu*> chosen;
    for (const auto gpu : gpus) {
        chosen.push_back(gpus_.at(gpu));
    }
    wake(chosen, benchmark);
    if (!copying.empty()) {
        flows_->settle(copying);
    }
}

void HostTraffic::require_undamaged(const Selection& gpus) const {
    for (const auto gpu : gpus) {
        if (const auto words = flows_->damaged_words({gpu}); words != 0) {
            throw DataDamaged(gpu, std::to_string(words) + " words came back changed");
        }
    }
}

HostTraffic::Rates HostTraffic::measure(const Selection& gpus) {
    constexpr std::size_t wanted_rounds = 5;
    constexpr std::size_t most_rounds = 15;
    get_ready(gpus, gpus, name_);
    std::vector<std::vector<double>> kept;
    for (std::size_t tried = 0; kept.size() < wanted_rounds && tried < most_rounds; ++tried) {
        if (auto rates = flows_->run_round(gpus).overlapped_gb_per_s; !rates.empty()) {
            kept.push_back(std::move(rates));
        }
    }
    const bool overlapped = kept.size() == wanted_rounds;
    if (!overlapped) {
        flows_->size_for_equal_turns(gpus);
        kept.resize(wanted_rounds);
        std::ranges::generate(kept, [&] { return flows_->run_round(gpus).whole_gb_per_s; });
    }
    require_undamaged(gpus);
    // One round's rates, so that their sum is one that was seen.
    std::ranges::sort(kept, {}, sum_of);
    return {kept[kept.size() / 2], overlapped || gpus.size() == 1};
}

std::optional<double> HostTraffic::latency_ns(std::size_t gpu, const Selection& neighbours) {
    if (!host::can_flush_cache()) {
        return std::nullopt;
    }
    auto& device = *gpus_.at(gpu)->device;
    const auto binding = host::bind_to(gpus_[gpu]->node);
    const auto buffer = allocate(device, Memory::host, ShortChase::buffer_bytes());
    ShortChase chase(device, *buffer);
    auto all = neighbours;
    all.push_back(gpu);
    get_ready(all, neighbours, "neighbour-latency");

    std::vector<double> samples;
    for (const auto& chain : ShortChase::fresh_chains()) {
        write_chain_and_flush(buffer->words(), chain);
        gpus_[gpu]->upload_rate();  // its own walks are too light to keep it awake
        std::vector<double> taken;
        const auto walk = [&] {
            try {
                taken = chase.walk(chain);
            } catch (const gpu::WrongData&) {
                throw DataDamaged(gpu, "loads from host memory gave wrong words");
            }
        };
        if (neighbours.empty()) {
            walk();
        } else if (!flows_->run_round(neighbours, walk).outlasted_meanwhile) {
            continue;
        }
        samples.insert(samples.end(), taken.begin(), taken.end());
    }
    require_undamaged(neighbours);
    return 2 * samples.size() > ShortChase::samples ? std::optional(stats::median(samples)) : std::nullopt;
}

}  // namespace slotbench::benchmarks
