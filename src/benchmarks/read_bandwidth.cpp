// gpu-host-bandwidth and gpu-vram-bandwidth: the whole GPU reads one buffer over and over. A short dispatch, which
// holds the cold lap, is taken from a long one.
#include <algorithm>

#include "common/pattern_buffer.hpp"
#include "common/snoop_counter.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/curve_shape.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint64_t tile_bytes = std::uint64_t{16} * shared::tile_vectors;

class SteadyRead {
public:
    SteadyRead(Session& session, Memory memory, std::uint64_t size_bytes)
        : session_(&session),
          data_(session.device(), memory, size_bytes),
          tallies_(session.device()),
          key_(session.random_key()),
          tiles_(size_bytes / tile_bytes),
          // At L1 speed, starting a workgroup costs as much as a step, so each takes many. Past L1 each takes few,
          // which keeps the stretch that is being read at any moment small.
          steps_(size_bytes <= 256 * KiB ? 32 : 1) {
        session.device().load_kernel(shared::ReadArguments{}, 0);
        data_.fill(data_.all(), key_);
    }

    [[nodiscard]] const gpu::Buffer& buffer() const { return data_.buffer(); }

    /// `settling` is how long to hold the load before sampling.
    results::Point measure(Effort effort, SnoopCounter* snoops, host::Seconds settling = {}) {
        constexpr double target_ns = 600e3;
        constexpr double longest_lap_ns = 8e6;  // a sample is up to four, and a submission must stay under 50 ms
        constexpr std::uint64_t most_workgroups = 1U << 21U;
        session_->sampler.wake();
        const auto time_one = [&](std::uint64_t workgroups) { return time_pair(1, workgroups).of(long_step); };
        const auto calibrated = calibrate(target_ns, 4, most_workgroups, time_one);
        const auto lap = divide_up(tiles_, tiles_per_workgroup());
        const bool cold = lap > calibrated && time_one(calibrated) * static_cast<double>(lap) >
                                                  longest_lap_ns * static_cast<double>(calibrated);
        const auto brief = cold ? divide_up(calibrated, 2) : std::max(divide_up(calibrated, 2), lap);
        // Sized again without the cold lap, which on a slow link outweighs many warm ones.
        const auto time_warm = [&](std::uint64_t workgroups) {
            return extra_ns(time_pair(brief, brief + workgroups)).front();
        };
        const auto extra =
            cold ? 4 * calibrated : calibrate(target_ns, std::max(calibrated, lap), most_workgroups, time_warm);

        for (const gpu::Stopwatch stopwatch(session_->device().clock()); stopwatch.elapsed() < settling;) {
            time_pair(brief, brief + extra);
        }
        bytes_read_ = 0;
        if (snoops != nullptr) {
            snoops->start();
        }
        auto point = session_->sampler.sample(effort, [&] {
            const double taken_ns = extra_ns(time_pair(brief, brief + extra)).front();
            return taken_ns > 0 ? std::vector{bytes_in(extra) / taken_ns} : std::vector<double>{};
        });
        point.cold = cold;
        point.bytes_per_probe = snoops != nullptr ? snoops->bytes_per_snoop_since_start(bytes_read_) : std::nullopt;
        return point;
    }

private:
    [[nodiscard]] std::uint64_t tiles_per_workgroup() const { return std::uint64_t{steps_} * shared::tiles_per_step; }

    [[nodiscard]] double bytes_in(std::uint64_t workgroups) const {
        return static_cast<double>(workgroups * tiles_per_workgroup() * tile_bytes);
    }

    /// Goes on from where the last dispatch ended, so that the oldest lines come first.
    shared::ReadArguments next_read(std::uint64_t workgroups, std::uint32_t tally) {
        const shared::ReadArguments arguments{static_cast<std::uint32_t>(tiles_),
                                              static_cast<std::uint32_t>(next_tile_),
                                              static_cast<std::uint32_t>(tiles_per_workgroup()),
                                              steps_,
                                              static_cast<std::uint32_t>(workgroups),
                                              key_,
                                              tally};
        next_tile_ = (next_tile_ + workgroups * tiles_per_workgroup()) % tiles_;
        bytes_read_ += bytes_in(workgroups);
        return arguments;
    }

    gpu::StepTimes time_pair(std::uint64_t first, std::uint64_t second) {
        const auto step = [&](std::string_view name, const shared::ReadArguments& read) {
            return gpu::Step{name, {gpu::Dispatch{read, {&buffer(), tallies_.buffer()}, read.workgroups}}};
        };
        // The submission may start cold, and a dispatch may or may not. After a lap that is not used, both start alike.
        auto times = session_->device().compute().time(
            tallies_.around({step("unused", next_read(first, 0)), step(short_step, next_read(first, 0)),
                             step(long_step, next_read(second, 1))}));
        const auto [brief, full] = tallies_.take();
        if (brief.workgroups != 2 * first || full.workgroups != second) {
            reject_work("not every workgroup finished its reads");
        }
        if (brief.errors + full.errors != 0) {
            reject_work("the reads gave a wrong checksum");
        }
        return times;
    }

    Session* session_;
    PatternBuffer data_;
    Tallies tallies_;
    std::uint32_t key_;
    std::uint64_t tiles_;
    std::uint32_t steps_;
    std::uint64_t next_tile_ = 0;
    double bytes_read_ = 0;
};

}  // namespace

void measure_read_bandwidth(Session& session, results::Benchmark& out) {
    const auto memory = memory_under_test(out);
    std::unique_ptr<SnoopCounter> snoops;
    try {
        snoops = session.options.probes == true ? std::make_unique<SnoopCounter>(session.options.probe_event) : nullptr;
    } catch (const Unsupported& missing) {
        out.warnings.push_back(
            {"probes_unavailable", std::string("Probes were not counted, since ") + missing.what() + "."});
    }
    SteadyRead hits(session, memory, 16 * KiB);
    // A GPU that is suddenly given a full load holds back at first: an H100 by 28 %, for about 50 ms.
    out.headline = hits.measure(headline_effort, snoops.get(), host::Seconds(session.info().is_software() ? 0 : 0.2));
    out.headline->size_bytes = 16 * KiB;
    out.memory = hits.buffer().describe();
    describe_queue(out, session.device().compute());

    session.sampler.sweep_sizes(out, tile_bytes, [&](std::uint64_t size_bytes) {
        if (size_bytes % tile_bytes != 0) {
            throw Unsupported("reads need a multiple of 4 KiB");
        }
        return SteadyRead(session, memory, size_bytes).measure(curve_effort, snoops.get());
    });
    out.l2_plateau_gb_per_s = l2_plateau(out.points);
    // Only past the largest caches is a read sure to have crossed the link.
    for (const auto& point : out.points) {
        if (memory == Memory::host && point.size_bytes >= 256 * MiB && point.value) {
            out.peak_gb_per_s = point.value;
        }
    }
}

}  // namespace slotbench::benchmarks
