// doorbell: the CPU writes to VRAM, a polling shader answers into host memory, and the CPU times the round trip.
// The bell is in VRAM because a GPU that polls host memory may see only its own cached copy.
#include "common/events.hpp"
#include "common/work.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/host/affinity.hpp"
#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

class Doorbell {
public:
    explicit Doorbell(Session& session)
        : clock_(&session.device().clock()),
          queue_(&session.device().compute()),
          bell_(session.device().allocate_coherent(Memory::mappable_vram, 4096)),
          answer_(session.device().allocate_coherent(Memory::host_readback, 4096)) {
        session.device().load_kernel(shared::DoorbellArguments{}, 0);
        *answer_->words() = 0;
        ring(0);
        session.sampler.wake();
        // With nobody ringing, the shader polls to its bound.
        poll_rounds_ = calibrate(patience.count() * 1e9, 4, 60000,
                                 [&](std::uint64_t rounds) { return queue_->time({listen(1, rounds)}).of("listen"); });
    }

    [[nodiscard]] const gpu::Buffer& bell() const { return *bell_; }

    /// The round trips of one dispatch, in ns. It ends at the first ring that goes unanswered.
    std::vector<double> run_batch() {
        constexpr std::uint32_t rings = 1000;
        std::vector<double> trips_ns;
        trips_ns.reserve(rings);
        auto listening = queue_->prepare({listen(rings, poll_rounds_)});
        listening.start();
        // The first answer only shows that the shader has started.
        for (std::uint32_t index = 0; index < rings; ++index) {
            const auto trip = round_trip(next_ring_ + index);
            if (!trip) {
                break;
            }
            if (index > 0) {
                trips_ns.push_back(trip->count() * 1e9);
            }
        }
        listening.wait();
        next_ring_ += rings + 1;
        return trips_ns;
    }

private:
    static constexpr host::Seconds patience{0.02};

    [[nodiscard]] gpu::Step listen(std::uint32_t rings, std::uint64_t poll_rounds) const {
        const shared::DoorbellArguments arguments{next_ring_, rings, static_cast<std::uint32_t>(poll_rounds)};
        return {"listen", {gpu::Dispatch{arguments, {bell_.get(), answer_.get()}}}};
    }

    void ring(std::uint32_t number) const {
        *static_cast<volatile std::uint32_t*>(bell_->words()) = number;
        host::drain_stores();
    }

    [[nodiscard]] std::optional<host::Seconds> round_trip(std::uint32_t number) const {
        const volatile std::uint32_t* answer = answer_->words();
        const gpu::Stopwatch stopwatch(*clock_);
        ring(number);
        for (std::uint32_t polls = 1; *answer != number; ++polls) {
            if (polls % 4096 == 0 && stopwatch.elapsed() > patience) {
                return std::nullopt;
            }
        }
        return stopwatch.elapsed();
    }

    const gpu::Clock* clock_;
    gpu::Queue* queue_;
    std::unique_ptr<gpu::Buffer> bell_;
    std::unique_ptr<gpu::Buffer> answer_;
    std::uint32_t next_ring_ = 1;
    std::uint64_t poll_rounds_ = 0;
};

}  // namespace

void measure_doorbell(Session& session, results::Benchmark& out) {
    Doorbell doorbell(session);
    // A software device needs a core of its own, and a pinned thread could not make way for it.
    const host::ThreadPin pin(session.info().is_software() ? std::nullopt : host::current_cpu());
    std::vector<double> trips_ns;
    const auto by_batch = session.sampler.sample(headline_effort, [&] {
        for (const gpu::Stopwatch stopwatch(session.device().clock()); stopwatch.elapsed().count() < 5;) {
            // A few answers, far apart, are the shader and the CPU taking turns, and no round trip.
            if (const auto batch = doorbell.run_batch(); batch.size() >= 50) {
                trips_ns.insert(trips_ns.end(), batch.begin(), batch.end());
                return std::vector{stats::median(batch)};
            }
        }
        throw Unsupported(
            "the GPU and the CPU did not see each other's writes during a dispatch, which no driver promises");
    });
    describe_events(out, trips_ns, by_batch, &results::Percentiles::p50);
    out.memory = doorbell.bell().describe();
    describe_queue(out, session.device().compute());
    out.clock = "host";
}

}  // namespace slotbench::benchmarks
