// gpu-host-latency and gpu-vram-latency: the time of a dependent load. The headline is a miss, and the
// curve is the steady state at each size, as the slope between a short and a long chase.
#include <algorithm>

#include "common/miss_timer.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"

namespace slotbench::benchmarks {
namespace {

/// One size of the curve.
class SteadyChase {
public:
    SteadyChase(Session& session, Memory memory, std::uint64_t size_bytes, ChainWriter& writer)
        : session_(&session),
          buffer_(allocate(session.device(), memory, size_bytes)),
          chain_(curve_chain(size_bytes, session.options, session.random_key())),
          writer_(&writer),
          chaser_(session.device(), *buffer_, session.options.loads.value()) {}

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

        auto point = session_->sampler.sample(curve_effort, [&] { return take_sample(loads); });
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
            writer_->write(*buffer_, {&part, 1});
            const double lap_ns = chaser_.time({chaser_.step("lap", {part, 0, 0, shared::warm_whole_lap})}).of("lap");
            if (lap_ns * static_cast<double>(std::min<std::uint64_t>(4 * count, chain_.count)) >
                longest_lap_ns * static_cast<double>(count)) {
                return false;
            }
        }
        return true;
    }

    void write_chain() {
        chain_.key = session_->random_key();
        writer_->write(*buffer_, {&chain_, 1});
        session_->sampler.wake();
        position_ = 0;
    }

    Walk next_walk(std::uint64_t loads, std::uint32_t workgroup) {
        return {chain_, std::exchange(position_, position_ + loads), loads, warming_, workgroup};
    }

    /// A cold walk must not come round to lines that it has loaded.
    void keep_fresh_for(std::uint64_t loads) {
        if (warming_ == shared::warm_nothing && position_ + loads > chain_.count) {
            write_chain();
        }
    }

    double time_walk(std::uint64_t loads) {
        keep_fresh_for(loads);
        return chaser_.time({chaser_.step("walk", next_walk(loads, 0))}).of("walk");
    }

    std::vector<double> take_sample(std::uint64_t loads) {
        keep_fresh_for(loads + short_walk_for(loads));
        const auto workgroup = chaser_.next_workgroup();
        // The first walk is not used: a submission may start cold, and the two that count must start alike.
        const auto times = chaser_.time({chaser_.step("unused", next_walk(0, workgroup)),
                                         chaser_.step(short_step, next_walk(short_walk_for(loads), workgroup)),
                                         chaser_.step(long_step, next_walk(loads, workgroup))});
        return ns_per_unit(times, loads - short_walk_for(loads));
    }

    Session* session_;
    std::unique_ptr<gpu::Buffer> buffer_;
    Chain chain_;
    ChainWriter* writer_;
    Chaser chaser_;
    std::uint32_t warming_ = shared::warm_nothing;
    std::uint64_t position_ = 0;
};

}  // namespace

void measure_gpu_latency(Session& session, results::Benchmark& out) {
    const auto memory = memory_under_test(out);
    MissTimer(session, memory).measure(out);
    ChainWriter writer(session.device(), memory);
    session.sampler.sweep_sizes(out, 4096, [&](std::uint64_t size_bytes) {
        return SteadyChase(session, memory, size_bytes, writer).measure();
    });
}

}  // namespace slotbench::benchmarks
