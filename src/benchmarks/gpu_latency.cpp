// gpu-host-latency and gpu-vram-latency: the time of a dependent load, as the slope between a short and a long chase.
#include <algorithm>

#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/miss_pool.hpp"
#include "slotbench/benchmarks/sampling.hpp"

namespace slotbench::benchmarks {
namespace {

void add_slope(std::vector<double>& samples, double short_ns, double long_ns, std::uint64_t long_loads) {
    if (long_ns > short_ns) {
        samples.push_back((long_ns - short_ns) / static_cast<double>(long_loads - short_walk_for(long_loads)));
    }
}

results::Point measure_miss(Session& session, Place place, results::Benchmark& out) {
    MissPool pool(session, place);
    auto& chaser = pool.chaser();
    const auto long_loads = pool.long_loads();
    const auto short_loads = short_walk_for(long_loads);
    const auto batch = static_cast<std::uint64_t>(std::min(16.0, 10e6 / pool.long_walk_ns()));

    // Cores differ in their distance from the link, and the link wanders, so precision counts only once every
    // workgroup has had its turn.
    auto point = sample_point(session, {0.1, std::max(16U, chaser.workgroups())}, [&] {
        std::vector<gpu::Step> steps;
        for (const auto& chain : pool.fresh_chains(batch, short_loads + long_loads)) {
            const auto workgroup = chaser.next_workgroup();
            steps.push_back(pool.prepare(chain, workgroup));
            steps.push_back(chaser.step({chain, 0, short_loads, shared::warm_nothing, workgroup}));
            steps.push_back(chaser.step({chain, short_loads, long_loads, shared::warm_nothing, workgroup}));
        }
        const auto times_ns = chaser.time(steps);
        std::vector<double> samples;
        for (std::size_t first = 0; first < times_ns.size(); first += 3) {
            add_slope(samples, times_ns[first + 1], times_ns[first + 2], long_loads);
        }
        return samples;
    });
    session.record_memory(out, pool.buffer());
    return point;
}

/// One size of the curve.
class SteadyChase {
public:
    SteadyChase(Session& session, Place place, std::uint64_t size_bytes, ChainWriter& writer)
        : session_(&session),
          buffer_(session.allocate(place, size_bytes)),
          chain_(plain_chain(size_bytes, session.settings().stride_bytes, !session.settings().linear_order,
                             session.random_key())),
          writer_(&writer),
          chaser_(session, buffer_) {}

    results::Point measure() {
        const bool cold = !lap_fits();
        warming_ = cold ? shared::warm_nothing : shared::warm_whole_lap;
        write_chain();

        const double fixed_ns = std::min(time_walk(0), time_walk(0));
        // The chase must outweigh the wobble of the lap before it.
        const double target_ns = std::clamp(2 * fixed_ns, 250e3, 5e6);
        const auto most_loads = cold ? std::min<std::uint64_t>(chain_.count / 2, 65536) : 65536;
        const auto loads = whole_rounds(calibrate(
            target_ns, 256, most_loads, [&](auto amount) { return time_walk(whole_rounds(amount)) - fixed_ns; }));

        auto point = sample_point(*session_, curve_effort, [&] { return take_sample(loads); });
        point.cold = cold;
        return point;
    }

private:
    /// Times laps over more and more of the buffer, and stops before one could be too long.
    bool lap_fits() {
        constexpr double longest_lap_ns = 8e6;  // a sample has three, and a submission must stay under 50 ms
        const auto stride_bytes = 4 * chain_.stride_words;
        for (std::uint64_t count = 4096; count < chain_.count; count *= 4) {
            const auto part = plain_chain(count * stride_bytes, stride_bytes, chain_.order_bits != 0, chain_.key);
            writer_->write(buffer_, {&part, 1});
            const double lap_ns = chaser_.time({chaser_.step({part, 0, 0, shared::warm_whole_lap})}).front();
            if (lap_ns * static_cast<double>(std::min<std::uint64_t>(4 * count, chain_.count)) >
                longest_lap_ns * static_cast<double>(count)) {
                return false;
            }
        }
        return true;
    }

    void write_chain() {
        chain_.key = session_->random_key();
        writer_->write(buffer_, {&chain_, 1});
        session_->wake();
        position_ = 0;
    }

    gpu::Step next_walk(std::uint64_t loads, std::uint32_t workgroup) {
        return chaser_.step({chain_, std::exchange(position_, position_ + loads), loads, warming_, workgroup});
    }

    /// A cold walk must not come round to lines that it has loaded.
    void keep_fresh_for(std::uint64_t loads) {
        if (warming_ == shared::warm_nothing && position_ + loads > chain_.count) {
            write_chain();
        }
    }

    double time_walk(std::uint64_t loads) {
        keep_fresh_for(loads);
        return chaser_.time({next_walk(loads, 0)}).front();
    }

    std::vector<double> take_sample(std::uint64_t loads) {
        keep_fresh_for(loads + short_walk_for(loads));
        const auto workgroup = chaser_.next_workgroup();
        // The first walk is not used: a submission may start cold, and the two that count must start alike.
        const auto times_ns = chaser_.time(
            {next_walk(0, workgroup), next_walk(short_walk_for(loads), workgroup), next_walk(loads, workgroup)});
        std::vector<double> samples;
        add_slope(samples, times_ns[1], times_ns[2], loads);
        return samples;
    }

    Session* session_;
    gpu::Buffer buffer_;
    Chain chain_;
    ChainWriter* writer_;
    Chaser chaser_;
    std::uint32_t warming_ = shared::warm_nothing;
    std::uint64_t position_ = 0;
};

void measure_gpu_latency(Session& session, results::Benchmark& out, Place place) {
    out.headline = measure_miss(session, place, out);
    Session::record_queue(out, session.compute());
    ChainWriter writer(session, place);
    sweep_sizes(session, out, 4096,
                [&](std::uint64_t size_bytes) { return SteadyChase(session, place, size_bytes, writer).measure(); });
}

}  // namespace

void measure_gpu_host_latency(Session& session, results::Benchmark& out) {
    measure_gpu_latency(session, out, Place::host);
}

void measure_gpu_vram_latency(Session& session, results::Benchmark& out) {
    measure_gpu_latency(session, out, Place::vram);
}

}  // namespace slotbench::benchmarks
