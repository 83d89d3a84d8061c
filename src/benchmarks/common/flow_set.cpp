#include "flow_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace slotbench::benchmarks {
namespace {

constexpr std::uint64_t pieces_per_flow = 8;
constexpr std::uint64_t least_flow_bytes = 256 * KiB;
constexpr double most_uneven = 1.5;
constexpr double flow_ns = 10e6;  // submitting and waiting are then about a hundredth of a round

gpu::Device& driver_of(const Flow& flow) {
    return flow.from != nullptr ? *flow.from : *flow.to;
}

Memory memory_at(const gpu::Device* end) {
    return end != nullptr ? Memory::vram : Memory::host_for_dma;
}

/// Large pieces are whole rows of an image.
std::uint64_t whole_pieces(std::uint64_t bytes) {
    return round_down(bytes, pieces_per_flow * (bytes >= 32 * MiB ? gpu::Queue::image_row_bytes : 4 * KiB));
}

}  // namespace

double sum_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

std::vector<double> rates_in_overlap(const std::vector<FlowTimes>& flows, double round_ns) {
    // A flow began no earlier than its release, and no later than lets it end with the round.
    const auto latest_start = [&](const FlowTimes& flow) {
        return std::max(flow.released_ns, round_ns - sum_of(flow.pieces_ns));
    };
    std::vector<double> rates;
    for (const auto& flow : flows) {
        double others_from_ns = 0;
        double others_until_ns = HUGE_VAL;
        for (const auto& other : flows) {
            if (&other != &flow) {
                others_from_ns = std::max(others_from_ns, latest_start(other));
                others_until_ns = std::min(others_until_ns, other.released_ns + sum_of(other.pieces_ns));
            }
        }
        std::vector<double> counted_ns;
        double before_ns = 0;
        for (const double piece_ns : flow.pieces_ns) {
            if (flow.released_ns + before_ns >= others_from_ns &&
                latest_start(flow) + before_ns + piece_ns <= others_until_ns) {
                counted_ns.push_back(piece_ns);
            }
            before_ns += piece_ns;
        }
        if (counted_ns.empty() || 2 * counted_ns.size() < flow.pieces_ns.size()) {
            return {};
        }
        // Flows on one engine take turns of a few pieces each. Which waits are then counted is chance.
        if (flows.size() > 1 && std::ranges::max(counted_ns) > most_uneven * std::ranges::min(counted_ns)) {
            return {};
        }
        rates.push_back(flow.piece_bytes * static_cast<double>(counted_ns.size()) / sum_of(counted_ns));
    }
    return rates;
}

FlowSet::Lane::Lane(const Flow& described, std::uint64_t size_bytes, std::uint32_t first_key)
    : flow(described),
      driver(&driver_of(flow)),
      queue(flow.engine == Engine::dma ? driver->copy_queues().at(0) : &driver->compute()),
      source(*driver, memory_at(flow.from), size_bytes),
      target(flow.to != nullptr ? *flow.to : *driver, memory_at(flow.to), size_bytes),
      peer_view(flow.from != nullptr && flow.to != nullptr ? driver->map_peer(target.buffer()) : nullptr),
      key(first_key),
      bytes(least_flow_bytes) {
    if (flow.engine == Engine::kernel) {
        driver->load_kernel(shared::CopyArguments{}, 0);
    }
}

// The target must differ from the source in every word. Of the two, the one in VRAM is the quicker to change.
void FlowSet::Lane::spoil() {
    if (flow.to != nullptr) {
        target.fill({0, bytes / 4}, key + 1);
    } else {
        ++key;
        filled_bytes = 0;
    }
    if (filled_bytes < bytes) {
        source.fill({filled_bytes / 4, (bytes - filled_bytes) / 4}, key);
        filled_bytes = bytes;
    }
}

gpu::Steps FlowSet::Lane::pieces(bool as_images) const {
    const std::string_view name = flow.from == nullptr ? "upload" : flow.to == nullptr ? "download" : "direct";
    const auto* to = peer_view ? peer_view.get() : &target.buffer();
    const auto piece_bytes = bytes < least_flow_bytes ? bytes : bytes / pieces_per_flow;
    gpu::Steps steps;
    for (std::uint64_t offset = 0; offset < bytes; offset += piece_bytes) {
        const shared::CopyArguments vectors{static_cast<std::uint32_t>(offset / 16),
                                            static_cast<std::uint32_t>(piece_bytes / 16)};
        auto& commands = steps.emplace_back(gpu::Step{name}).commands;
        if (flow.engine == Engine::dma) {
            commands.emplace_back(gpu::Copy{&source.buffer(), to, piece_bytes, offset, offset, as_images});
        } else {
            commands.emplace_back(gpu::Dispatch{
                vectors, {&source.buffer(), to}, divide_up(vectors.count, shared::copy_vectors_per_workgroup)});
        }
    }
    return steps;
}

void FlowSet::Lane::check() {
    const auto errors = target.count_errors({0, bytes / 4}, key);
    damaged_words += errors;
    filled_bytes = errors != 0 ? 0 : filled_bytes;  // the damage may be in the source, and must not count again
}

FlowSet::FlowSet(const std::vector<Flow>& flows, std::uint64_t most_bytes, std::uint32_t key) {
    for (const auto& flow : flows) {
        auto size_bytes = most_bytes;
        for (auto* end : {flow.from, flow.to}) {
            const auto capacity = (end != nullptr ? *end : driver_of(flow)).capacity_bytes(memory_at(end));
            size_bytes = std::min(size_bytes, std::max(MiB, round_down(capacity / 2, MiB)));
        }
        const auto binding = host::bind_to(flow.node);
        // Keys far apart, so that no flow's data can pass for another's.
        lanes_.emplace_back(flow, size_bytes, key + static_cast<std::uint32_t>(lanes_.size() << 24U));
    }
}

FlowSet::Selection FlowSet::all() const {
    Selection flows(lanes_.size());
    std::iota(flows.begin(), flows.end(), 0);
    return flows;
}

Round FlowSet::run_round(const Selection& flows, const std::function<void()>& meanwhile) {
    std::vector<std::pair<gpu::Queue*, gpu::Steps>> work;
    for (const auto flow : flows) {
        auto& lane = lanes_.at(flow);
        lane.spoil();
        auto steps = lane.pieces(as_images_);
        const auto earlier = std::ranges::find(work, lane.queue, &decltype(work)::value_type::first);
        if (earlier == work.end()) {
            work.emplace_back(lane.queue, std::move(steps));
            continue;
        }
        for (std::size_t piece = 0; piece < steps.size(); ++piece) {
            earlier->second.at(piece).commands.push_back(steps[piece].commands.front());
        }
    }
    // Copy engines first: a driver may need the compute queue to ready their timestamps.
    std::vector<std::optional<gpu::Submission>> submissions(work.size());
    for (const bool copy_engines : {true, false}) {
        for (std::size_t index = 0; index < work.size(); ++index) {
            if (auto& [queue, steps] = work[index]; queue->describe().transfer_only == copy_engines) {
                submissions[index].emplace(queue->prepare(steps, gpu::Timed::if_possible));
            }
        }
    }

    const gpu::Stopwatch stopwatch(lanes_.at(flows.at(0)).driver->clock());
    const auto now_ns = [&] { return stopwatch.elapsed().count() * 1e9; };
    std::vector<FlowTimes> times(work.size());
    for (std::size_t index = 0; index < work.size(); ++index) {
        times[index].released_ns = now_ns();
        submissions[index]->start();
    }
    if (meanwhile) {
        meanwhile();
    }
    const double meanwhile_end_ns = now_ns();
    for (std::size_t index = 0; index < work.size(); ++index) {
        times[index].pieces_ns = submissions[index]->wait().all(work[index].second.front().name);
    }
    const double round_ns = now_ns();

    const bool timed = times.size() == flows.size() &&
                       std::ranges::none_of(times, [](const FlowTimes& each) { return each.pieces_ns.empty(); });
    Round round{.outlasted_meanwhile = timed};
    for (std::size_t index = 0; index < flows.size(); ++index) {
        auto& lane = lanes_[flows[index]];
        const auto bytes = static_cast<double>(lane.bytes);
        lane.check();
        round.whole_gb_per_s.push_back(bytes / round_ns);
        lane.gb_per_s = bytes / (timed ? sum_of(times[index].pieces_ns) : round_ns);
        if (timed) {
            times[index].piece_bytes = bytes / static_cast<double>(times[index].pieces_ns.size());
            round.outlasted_meanwhile &= times[index].released_ns + sum_of(times[index].pieces_ns) > meanwhile_end_ns;
        }
    }
    if (timed) {
        round.overlapped_gb_per_s = rates_in_overlap(times, round_ns);
    }
    return round;
}

bool FlowSet::resize(const Selection& flows) {
    double length_ns = flow_ns;
    for (const auto flow : flows) {
        length_ns = std::min(length_ns, static_cast<double>(source(flow).size_bytes()) / lanes_[flow].gb_per_s);
    }
    bool settled = true;
    for (const auto flow : flows) {
        auto& lane = lanes_[flow];
        // It grows by steps, so that no GPU, however slow, is held long.
        const auto wanted = std::min(static_cast<std::uint64_t>(lane.gb_per_s * length_ns), 8 * lane.bytes);
        const auto bytes = whole_pieces(std::clamp(wanted, least_flow_bytes, source(flow).size_bytes()));
        settled = settled && 20 * std::max(bytes, lane.bytes) <= 21 * std::min(bytes, lane.bytes);
        lane.bytes = bytes;
    }
    return settled;
}

void FlowSet::settle(const Selection& flows) {
    constexpr int most_rounds = 10;
    size_for_equal_turns(flows);
    bool settled = false;
    for (int round = 0; round < most_rounds && !settled; ++round) {
        run_round(flows);
        settled = resize(flows);
    }
    if (flows.size() == 1) {
        lanes_[flows.front()].bytes_alone = lanes_[flows.front()].bytes;
    }
}

void FlowSet::size_for_equal_turns(const Selection& flows) {
    for (const auto flow : flows) {
        auto& lane = lanes_.at(flow);
        lane.bytes = whole_pieces(std::max(least_flow_bytes, lane.bytes_alone.value_or(lane.bytes) / flows.size()));
    }
}

bool FlowSet::try_images(const Selection& flows) {
    constexpr int trials = 5;
    bool could_gain = false;
    for (auto& lane : lanes_) {
        const auto& vram = lane.flow.to != nullptr ? lane.target.buffer() : lane.source.buffer();
        const bool enabled = !lane.peer_view && lane.queue->enable_image_copies(vram);
        could_gain = could_gain || (enabled && lane.bytes / pieces_per_flow > gpu::Queue::unbroken_copy_bytes);
    }
    // Each flow by its own time: a round lasts as long as its slowest flow, and would hide what the others gain.
    const auto total_rate = [&](bool as_images) {
        as_images_ = as_images;
        run_round(flows);
        return std::accumulate(flows.begin(), flows.end(), 0.0,
                               [&](double sum, std::size_t flow) { return sum + lanes_[flow].gb_per_s; });
    };
    // In pairs, since a loaded host's rate drifts by more than images gain.
    int wins = 0;
    int losses = could_gain ? 0 : trials;
    while (2 * std::max(wins, losses) < trials) {
        ++(total_rate(true) > total_rate(false) ? wins : losses);
    }
    as_images_ = wins > losses;
    return as_images_;
}

void FlowSet::send_small(const Selection& flows, std::uint64_t bytes) {
    for (const auto flow : flows) {
        const auto usual_bytes = std::exchange(lanes_.at(flow).bytes, bytes);
        run_round({flow});
        lanes_[flow].bytes = usual_bytes;
    }
}

std::uint64_t FlowSet::damaged_words(const Selection& flows) const {
    std::uint64_t words = 0;
    for (const auto flow : flows) {
        words += lanes_.at(flow).damaged_words;
    }
    return words;
}

}  // namespace slotbench::benchmarks
