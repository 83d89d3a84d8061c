// loaded-latency: a chase of misses while other workgroups stream from host memory. The load is set by how many
// threads stream, and measured over the same interval as the chase.
#include <fmt/format.h>

#include <algorithm>

#include "common/load_search.hpp"
#include "common/miss_chains.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {
namespace {

class LoadedChase {
public:
    explicit LoadedChase(Session& session)
        : session_(&session),
          chains_(session, Memory::host),
          stream_(session.device(), Memory::host,
                  std::clamp(round_down(session.device().capacity_bytes(Memory::host), MiB), MiB, 256 * MiB)),
          tallies_(session.device()),
          variant_(variant_for(session.options.loads.value())),
          key_(session.random_key()) {
        session.device().load_kernel(shared::LoadedArguments{}, variant_);
        stream_.fill(stream_.all(), key_);
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return chains_.buffer(); }

    results::Point measure(std::uint32_t threads, Effort effort) {
        std::vector<double> loads_gb_per_s;
        auto point = session_->sampler.sample(effort, [&] { return take_sample(threads, loads_gb_per_s); });
        point.load_gb_per_s = results::rounded(std::max(0.0, stats::estimate(loads_gb_per_s).value));
        return point;
    }

private:
    /// The two dispatches of a sample stream from different parts of the buffer: a quarter, and the rest. Each goes
    /// on from where it last stopped.
    gpu::Step step(std::string_view name, const Walk& walk, std::uint32_t threads) {
        const std::uint32_t tally = name == long_step ? 1 : 0;
        const auto quarter = static_cast<std::uint32_t>(stream_.buffer().size_bytes() / 16 / 4);
        const auto vectors = tally == 0 ? quarter : 3 * quarter;
        const shared::LoadedArguments arguments{arguments_for(walk),
                                                threads,
                                                tally * quarter,
                                                vectors,
                                                static_cast<std::uint32_t>(vectors_read_.at(tally) % vectors),
                                                std::min(vectors / std::max(threads, 1U), 16384U),
                                                key_,
                                                tally};
        return {name,
                {gpu::Dispatch{arguments,
                               {&buffer(), chains_.chaser().reports(), &stream_.buffer(), tallies_.buffer()},
                               1 + divide_up(threads, shared::workgroup_size),
                               variant_}}};
    }

    std::vector<double> take_sample(std::uint32_t threads, std::vector<double>& loads_gb_per_s) {
        const auto make_step = [&](auto name, const Walk& walk) { return step(name, walk, threads); };
        const auto times = chains_.chaser().time(tallies_.around(chains_.fresh_pairs(1, make_step, 0)));
        const auto [brief, full] = tallies_.take();
        if (brief.errors + full.errors != 0 || brief.reads + full.reads < std::uint64_t{2} * threads) {
            reject_work("the background traffic did not read the test pattern");
        }
        if (brief.ran_dry + full.ran_dry != 0) {
            throw RanDry();
        }
        vectors_read_[0] += round_down(brief.reads, shared::tile_vectors) + shared::tile_vectors;
        vectors_read_[1] += round_down(full.reads, shared::tile_vectors) + shared::tile_vectors;
        if (const double interval_ns = extra_ns(times).front(); interval_ns > 0) {
            loads_gb_per_s.push_back(16 * (static_cast<double>(full.reads) - static_cast<double>(brief.reads)) /
                                     interval_ns);
        }
        return ns_per_unit(times, chains_.long_loads() - chains_.short_loads());
    }

    Session* session_;
    MissChains chains_;
    PatternBuffer stream_;
    Tallies tallies_;
    std::uint32_t variant_;
    std::uint32_t key_;
    std::array<std::uint64_t, 2> vectors_read_{};
};

}  // namespace

void measure_loaded_latency(Session& session, results::Benchmark& out) {
    constexpr auto not_side_by_side = "the device does not run enough workgroups side by side to load itself";
    if (session.info().is_software()) {
        throw Unsupported(not_side_by_side);
    }
    LoadedChase chase(session);
    const auto try_threads = [&](std::uint32_t threads) {
        session.hooks.show_progress(fmt::format("{} threads", threads));
        return chase.measure(threads, curve_effort);
    };
    const auto levels = climb_to_peak(try_threads);
    const double peak = std::ranges::max(levels, {}, &LoadLevel::gb_per_s).gb_per_s();
    if (peak <= 0) {
        throw Unsupported(not_side_by_side);
    }
    out.headline = chase.measure(threads_drawing(peak / 2, levels, try_threads), headline_effort);
    out.peak_gb_per_s = peak;
    out.memory = chase.buffer().describe();
    describe_queue(out, session.device().compute());
    if (!session.options.quick) {
        std::ranges::transform(levels, std::back_inserter(out.points), &LoadLevel::point);
        std::ranges::stable_sort(out.points, {}, &results::Point::load_gb_per_s);
    }
}

}  // namespace slotbench::benchmarks
