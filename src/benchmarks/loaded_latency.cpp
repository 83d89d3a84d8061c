// loaded-latency: a chase of misses while other workgroups stream from host memory. The load is set by how many
// threads stream, and measured over the same interval as the chase.
#include <fmt/format.h>

#include <loaded.spv.h>

#include <algorithm>
#include <cmath>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/miss_pool.hpp"
#include "slotbench/benchmarks/sampling.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint32_t loader_granule = 8;  // threads that read one 128-byte line between them

/// The streaming threads used up their buffer before the chase ended, so the load was not held throughout.
class RanDry : public Unsupported {
public:
    RanDry() : Unsupported("the load could not be held for the length of a chase") {}
};

class LoadedChase {
public:
    explicit LoadedChase(Session& session)
        : session_(&session),
          pool_(session, Place::host),
          stream_(session, Place::host,
                  std::clamp(round_down(session.capacity_bytes(Place::host), MiB), MiB, 256 * MiB)),
          tallies_(session),
          kernel_(session.pipelines(), {loaded_spv, chase_shader(session.settings().scalar_loads).variant},
                  {&pool_.buffer(), &pool_.chaser().reports(), &stream_.buffer(), &tallies_.buffer()}),
          key_(session.random_key()) {
        stream_.fill(stream_.all(), key_);
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return pool_.buffer(); }

    results::Point measure(std::uint32_t threads, Effort effort) {
        std::vector<double> loads_gb_per_s;
        auto point = sample_point(*session_, effort, [&] { return take_sample(threads, loads_gb_per_s); });
        point.load_gb_per_s = results::rounded(std::max(0.0, stats::estimate(loads_gb_per_s).value));
        return point;
    }

private:
    /// The two dispatches of a sample stream from different parts of the buffer: a quarter, and the rest. Each goes
    /// on from where it last stopped.
    gpu::Step dispatch(const Walk& walk, std::uint32_t threads, std::uint32_t tally) {
        const auto quarter = static_cast<std::uint32_t>(stream_.buffer().size_bytes() / 16 / 4);
        const auto vectors = tally == 0 ? quarter : 3 * quarter;
        const shared::LoadedArguments arguments{pool_.chaser().expect(walk),
                                                threads,
                                                tally * quarter,
                                                vectors,
                                                static_cast<std::uint32_t>(vectors_read_.at(tally) % vectors),
                                                std::min(vectors / std::max(threads, 1U), 16384U),
                                                key_,
                                                tally};
        return [this, arguments](VkCommandBuffer commands) {
            kernel_.dispatch(commands, arguments, 1 + divide_up(arguments.threads, shared::workgroup_size));
        };
    }

    std::vector<double> take_sample(std::uint32_t threads, std::vector<double>& loads_gb_per_s) {
        const auto long_loads = pool_.long_loads();
        const auto short_loads = short_walk_for(long_loads);
        const auto chain = pool_.fresh_chains(1, short_loads + long_loads).front();
        const auto times_ns = pool_.chaser().time(
            {tallies_.clear(), pool_.prepare(chain, 0), dispatch({chain, 0, short_loads}, threads, 0),
             dispatch({chain, short_loads, long_loads}, threads, 1), tallies_.fetch()});
        const auto both = [&](std::uint32_t field) { return tallies_.total(0, field) + tallies_.total(1, field); };
        if (both(shared::tally_errors) != 0 || both(shared::tally_reads) < std::uint64_t{2} * threads) {
            reject_work("the load beside the chase did not read the test pattern");
        }
        if (both(shared::tally_ran_dry) != 0) {
            throw RanDry();
        }
        for (std::uint32_t tally = 0; tally < 2; ++tally) {
            vectors_read_.at(tally) +=
                round_down(tallies_.total(tally, shared::tally_reads), shared::tile_vectors) + shared::tile_vectors;
        }
        const double interval_ns = times_ns[3] - times_ns[2];
        if (interval_ns <= 0) {
            return {};
        }
        const auto reads = [&](std::uint32_t tally) {
            return static_cast<double>(tallies_.total(tally, shared::tally_reads));
        };
        loads_gb_per_s.push_back(16 * (reads(1) - reads(0)) / interval_ns);
        return {interval_ns / static_cast<double>(long_loads - short_loads)};
    }

    Session* session_;
    MissPool pool_;
    PatternBuffer stream_;
    Tallies tallies_;
    gpu::Kernel kernel_;
    std::uint32_t key_;
    std::array<std::uint64_t, 2> vectors_read_{};
};

struct LoadLevel {
    std::uint32_t threads;
    results::Point point;

    [[nodiscard]] double gb_per_s() const { return point.load_gb_per_s.value_or(0); }
};

/// Doubles the threads until the link gives no more.
std::vector<LoadLevel> climb_to_peak(Session& session, LoadedChase& chase) {
    std::vector<LoadLevel> levels{{0, chase.measure(0, curve_effort)}};
    for (std::uint32_t threads = 4 * loader_granule; threads <= 65536; threads *= 2) {
        session.surroundings().show_progress(fmt::format("{} threads", threads));
        const double before = levels.back().gb_per_s();
        try {
            levels.push_back({threads, chase.measure(threads, curve_effort)});
        } catch (const RanDry&) {
            break;
        }
        if (levels.back().gb_per_s() <= 1.05 * before) {
            return levels;
        }
    }
    // Without a plateau, the last level stands for the peak only if doubling had stopped paying.
    if (levels.size() < 3 || levels.back().gb_per_s() > 1.5 * levels[levels.size() - 2].gb_per_s()) {
        throw RanDry();
    }
    return levels;
}

/// Narrows in on the threads that draw `wanted_gb_per_s`, between the two levels on either side of it.
std::uint32_t threads_drawing(double wanted_gb_per_s, const std::vector<LoadLevel>& levels, LoadedChase& chase) {
    const auto above =
        std::ranges::find_if(levels, [&](const auto& level) { return level.gb_per_s() >= wanted_gb_per_s; });
    auto low = *(above - 1);
    auto high = *above;
    for (int attempt = 0;; ++attempt) {
        const double share = (wanted_gb_per_s - low.gb_per_s()) / (high.gb_per_s() - low.gb_per_s());
        const auto granules = std::lround(std::lerp(low.threads, high.threads, share) / loader_granule);
        const auto threads = loader_granule * static_cast<std::uint32_t>(std::max(1L, granules));
        if (attempt == 3) {
            return threads;
        }
        const LoadLevel tried{threads, chase.measure(threads, curve_effort)};
        if (std::abs(tried.gb_per_s() - wanted_gb_per_s) < 0.01 * wanted_gb_per_s) {
            return threads;
        }
        (tried.gb_per_s() < wanted_gb_per_s ? low : high) = tried;
    }
}

}  // namespace

void measure_loaded_latency(Session& session, results::Benchmark& out) {
    constexpr auto not_side_by_side = "the device does not run enough workgroups side by side to load itself";
    if (session.is_software()) {
        throw Unsupported(not_side_by_side);
    }
    LoadedChase chase(session);
    const auto levels = climb_to_peak(session, chase);
    const double peak = std::ranges::max(levels, {}, &LoadLevel::gb_per_s).gb_per_s();
    if (peak <= 0) {
        throw Unsupported(not_side_by_side);
    }
    out.headline = chase.measure(threads_drawing(peak / 2, levels, chase), headline_effort);
    out.peak_gb_per_s = peak;
    session.record_memory(out, chase.buffer());
    Session::record_queue(out, session.compute());
    if (const double share = out.headline->load_gb_per_s.value_or(0) / peak; std::abs(share - 0.5) > 0.1) {
        out.warnings.push_back({"load_off_target", fmt::format("The load beside the headline was {:.0f} % of the peak, "
                                                               "not half.",
                                                               100 * share)});
    }
    if (!session.settings().quick) {
        std::ranges::transform(levels, std::back_inserter(out.points), &LoadLevel::point);
        std::ranges::stable_sort(out.points, {}, &results::Point::load_gb_per_s);
    }
}

}  // namespace slotbench::benchmarks
