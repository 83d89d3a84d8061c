// A copy between two GPUs by way of host memory. Drivers of different makers share no memory, so it has three stages:
// the sender downloads a chunk, the CPU moves it to the receiver's buffer, and the receiver uploads it. All three work
// at once, on chunks that follow each other.
#include "../common/pattern_buffer.hpp"
#include "short_chase.hpp"
#include "slotbench/benchmarks/several_gpus.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::benchmarks {
namespace {

constexpr std::uint64_t chunks_per_copy = 8;

/// For each beat in which all three stages worked.
struct Beats {
    std::vector<double> whole_ns;
    std::vector<double> cpu_ns;
};

Beats pipe_chunks(OpenGpu& from, const gpu::Buffer& source, OpenGpu& to, const gpu::Buffer& target,
                  std::uint64_t chunk_bytes) {
    const auto& clock = from.device->clock();
    Beats beats;
    for (std::uint64_t beat = 0; beat < chunks_per_copy + 2; ++beat) {
        const gpu::Stopwatch whole(clock);
        std::vector<gpu::Submission> copies;
        if (beat < chunks_per_copy) {
            const gpu::Copy copy{&source, from.staging.at(beat % 2).get(), chunk_bytes, beat * chunk_bytes, 0};
            copies.push_back(from.device->copy_queues().at(0)->prepare({{"download", {copy}}}));
        }
        if (beat >= 2) {
            const gpu::Copy copy{to.staging.at(beat % 2).get(), &target, chunk_bytes, 0, (beat - 2) * chunk_bytes};
            copies.push_back(to.device->copy_queues().at(0)->prepare({{"upload", {copy}}}));
        }
        for (auto& copy : copies) {
            copy.start();
        }
        const gpu::Stopwatch cpu(clock);
        if (beat >= 1 && beat <= chunks_per_copy) {
            to.staging.at((beat - 1) % 2)->copy_by_cpu(*from.staging.at((beat - 1) % 2), chunk_bytes);
        }
        const auto cpu_time = cpu.elapsed();
        for (auto& copy : copies) {
            copy.wait();
        }
        if (copies.size() == 2) {
            beats.whole_ns.push_back(whole.elapsed().count() * 1e9);
            beats.cpu_ns.push_back(cpu_time.count() * 1e9);
        }
    }
    return beats;
}

}  // namespace

void copy_through_host(OpenGpu& from, OpenGpu& to, results::PeerCopy& out) {
    constexpr double cpu_bound_share = 0.85;
    const auto large_bytes = std::min(from.staging[0]->size_bytes(), to.staging[0]->size_bytes());
    PatternBuffer source(*from.device, Memory::vram, chunks_per_copy * large_bytes);
    PatternBuffer target(*to.device, Memory::vram, chunks_per_copy * large_bytes);
    wake({&from, &to}, "through-host");
    Beats beats;
    for (const std::uint64_t chunk_bytes : {std::uint64_t{16}, large_bytes}) {
        const Words words{0, chunks_per_copy * chunk_bytes / 4};
        const auto key = fresh_key();
        source.fill(words, key);
        target.fill(words, key + 1);
        beats = pipe_chunks(from, source.buffer(), to, target.buffer(), chunk_bytes);
        if (const auto damaged = target.count_errors(words, key); damaged != 0) {
            out.fail(results::PeerFailure::wrong_data, std::to_string(damaged) + " words arrived changed");
            return;
        }
    }
    const double beat_ns = stats::median(beats.whole_ns);
    out.status = results::Status::measured;
    out.gb_per_s = results::rounded(static_cast<double>(large_bytes) / beat_ns);
    out.limited_by_cpu = stats::median(beats.cpu_ns) > cpu_bound_share * beat_ns;
}

}  // namespace slotbench::benchmarks
