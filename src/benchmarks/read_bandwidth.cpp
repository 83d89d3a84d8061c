// gpu-host-bandwidth and gpu-vram-bandwidth: the whole GPU reads one buffer over and over. A short dispatch, which
// holds the cold lap, is taken from a long one.
#include <read.spv.h>

#include <algorithm>

#include "shared.h"
#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/curve_shape.hpp"
#include "slotbench/benchmarks/pattern_buffer.hpp"
#include "slotbench/benchmarks/probe_counter.hpp"
#include "slotbench/benchmarks/sampling.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint64_t tile_bytes = std::uint64_t{16} * shared::tile_vectors;

class SteadyRead {
public:
    SteadyRead(Session& session, Place place, std::uint64_t size_bytes)
        : session_(&session),
          data_(session, place, size_bytes),
          tallies_(session),
          kernel_(session.pipelines(), {read_spv}, {&data_.buffer(), &tallies_.buffer()}),
          key_(session.random_key()),
          tiles_(size_bytes / tile_bytes),
          // At L1 speed, starting a workgroup costs as much as a step, so each takes many. Past L1 each takes few,
          // which keeps the stretch that is being read at any moment small.
          steps_(size_bytes <= 256 * KiB ? 32 : 1) {
        data_.fill(data_.all(), key_);
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return data_.buffer(); }

    /// `settling` is how long to hold the load before sampling.
    results::Point measure(Effort effort, ProbeCounter* probes, host::Seconds settling = {}) {
        constexpr double target_ns = 600e3;
        constexpr double longest_lap_ns = 8e6;  // a sample is up to four, and a submission must stay under 50 ms
        constexpr std::uint64_t most_workgroups = 1U << 21U;
        session_->wake();
        const auto time_one = [&](std::uint64_t workgroups) { return time_pair(1, workgroups).second; };
        const auto calibrated = calibrate(target_ns, 4, most_workgroups, time_one);
        const auto lap = divide_up(tiles_, tiles_per_workgroup());
        const bool cold = lap > calibrated && time_one(calibrated) * static_cast<double>(lap) >
                                                  longest_lap_ns * static_cast<double>(calibrated);
        const auto brief = cold ? divide_up(calibrated, 2) : std::max(divide_up(calibrated, 2), lap);
        // Sized again without the cold lap, which on a slow link outweighs many warm ones.
        const auto time_warm = [&](std::uint64_t workgroups) {
            const auto [short_ns, long_ns] = time_pair(brief, brief + workgroups);
            return long_ns - short_ns;
        };
        const auto extra =
            cold ? 4 * calibrated : calibrate(target_ns, std::max(calibrated, lap), most_workgroups, time_warm);

        for (const host::Stopwatch stopwatch; stopwatch.elapsed() < settling;) {
            time_pair(brief, brief + extra);
        }
        bytes_read_ = 0;
        if (probes != nullptr) {
            probes->start();
        }
        auto point = sample_point(*session_, effort, [&] {
            const auto [short_ns, long_ns] = time_pair(brief, brief + extra);
            return long_ns > short_ns ? std::vector{bytes_in(extra) / (long_ns - short_ns)} : std::vector<double>{};
        });
        point.cold = cold;
        point.bytes_per_probe = probes != nullptr ? probes->bytes_per_probe_since_start(bytes_read_) : std::nullopt;
        return point;
    }

private:
    [[nodiscard]] std::uint64_t tiles_per_workgroup() const { return std::uint64_t{steps_} * shared::tiles_per_step; }

    [[nodiscard]] double bytes_in(std::uint64_t workgroups) const {
        return static_cast<double>(workgroups * tiles_per_workgroup() * tile_bytes);
    }

    /// Goes on from where the last dispatch ended, so that the oldest lines come first.
    gpu::Step next_dispatch(std::uint64_t workgroups, std::uint32_t tally) {
        const shared::ReadArguments arguments{static_cast<std::uint32_t>(tiles_),
                                              static_cast<std::uint32_t>(next_tile_),
                                              static_cast<std::uint32_t>(tiles_per_workgroup()),
                                              steps_,
                                              static_cast<std::uint32_t>(workgroups),
                                              key_,
                                              tally};
        next_tile_ = (next_tile_ + workgroups * tiles_per_workgroup()) % tiles_;
        bytes_read_ += bytes_in(workgroups);
        return [this, arguments](VkCommandBuffer commands) {
            kernel_.dispatch(commands, arguments, arguments.workgroups);
        };
    }

    std::pair<double, double> time_pair(std::uint64_t first, std::uint64_t second) {
        // The submission may start cold, and a dispatch may or may not. After a lap that is not used, both start alike.
        const auto times_ns =
            session_->compute().time({tallies_.clear(), next_dispatch(first, 0), next_dispatch(first, 0),
                                      next_dispatch(second, 1), tallies_.fetch()});
        if (tallies_.total(0, shared::tally_workgroups) != 2 * first ||
            tallies_.total(1, shared::tally_workgroups) != second) {
            reject_work("not every workgroup finished its reads");
        }
        if (tallies_.total(0, shared::tally_errors) + tallies_.total(1, shared::tally_errors) != 0) {
            reject_work("the reads gave a wrong checksum");
        }
        return {times_ns[2], times_ns[3]};
    }

    Session* session_;
    PatternBuffer data_;
    Tallies tallies_;
    gpu::Kernel kernel_;
    std::uint32_t key_;
    std::uint64_t tiles_;
    std::uint32_t steps_;
    std::uint64_t next_tile_ = 0;
    double bytes_read_ = 0;
};

void measure_read_bandwidth(Session& session, results::Benchmark& out, Place place) {
    std::unique_ptr<ProbeCounter> probes;
    try {
        probes = session.settings().probes ? std::make_unique<ProbeCounter>(session.settings()) : nullptr;
    } catch (const Unsupported& missing) {
        out.warnings.push_back(
            {"probes_unavailable", std::string("Probes were not counted, since ") + missing.what() + "."});
    }
    SteadyRead hits(session, place, 16 * KiB);
    // A GPU that is suddenly given a full load holds back at first: an H100 by 28 %, for about 50 ms.
    out.headline = hits.measure(headline_effort, probes.get(), host::Seconds(session.is_software() ? 0 : 0.2));
    out.headline->size_bytes = 16 * KiB;
    session.record_memory(out, hits.buffer());
    Session::record_queue(out, session.compute());

    sweep_sizes(session, out, tile_bytes, [&](std::uint64_t size_bytes) {
        if (size_bytes % tile_bytes != 0) {
            throw Unsupported("reads need a multiple of 4 KiB");
        }
        return SteadyRead(session, place, size_bytes).measure(curve_effort, probes.get());
    });
    out.l2_plateau_gb_per_s = l2_plateau(out.points);
    // Only past the largest caches is a read sure to have crossed the link.
    for (const auto& point : out.points) {
        if (place == Place::host && point.size_bytes >= 256 * MiB && point.value) {
            out.peak_gb_per_s = point.value;
        }
    }
}

}  // namespace

void measure_gpu_host_bandwidth(Session& session, results::Benchmark& out) {
    measure_read_bandwidth(session, out, Place::host);
}

void measure_gpu_vram_bandwidth(Session& session, results::Benchmark& out) {
    measure_read_bandwidth(session, out, Place::vram);
}

}  // namespace slotbench::benchmarks
