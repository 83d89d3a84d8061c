#include "work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {

std::unique_ptr<gpu::Buffer> allocate(gpu::Device& device, Memory memory, std::uint64_t size_bytes) {
    if (const auto capacity = device.capacity_bytes(memory); size_bytes > capacity) {
        const auto held_bytes = device.info().vram_held_by_others_bytes.value_or(0);
        const bool crowded = (memory == Memory::vram || memory == Memory::mappable_vram) &&
                             held_bytes > device.info().vram_bytes.value_or(0) / 2;
        throw Unsupported(fmt::format("needs {}, and the device can hold at most {} MiB in one buffer of this memory{}",
                                      format_size(size_bytes), capacity / MiB,
                                      crowded ? ", since other programs hold most of its VRAM" : ""));
    }
    return device.allocate(memory, size_bytes);
}

std::vector<double> extra_ns(const gpu::StepTimes& times) {
    auto extra = times.all(long_step);
    const auto short_ns = times.all(short_step);
    for (std::size_t pair = 0; pair < extra.size(); ++pair) {
        extra[pair] -= short_ns.at(pair);
    }
    return extra;
}

std::vector<double> ns_per_unit(const gpu::StepTimes& times, std::uint64_t extra_units) {
    std::vector<double> each_ns;
    for (const double extra : extra_ns(times)) {
        if (extra > 0) {
            each_ns.push_back(extra / static_cast<double>(extra_units));
        }
    }
    return each_ns;
}

std::uint64_t calibrate(double target_ns, std::uint64_t least, std::uint64_t most,
                        const std::function<double(std::uint64_t)>& time_ns) {
    for (auto amount = std::min(least, most);;) {
        double taken_ns = time_ns(amount);
        if (taken_ns >= 0.7 * target_ns && amount < most) {
            taken_ns = std::min(taken_ns, time_ns(amount));  // one slow run may be an interruption
        }
        if (taken_ns >= 0.7 * target_ns || amount >= most) {
            return amount;
        }
        const double growth = std::min(8.0, target_ns / std::max(taken_ns, 1.0));
        amount = std::min(most, static_cast<std::uint64_t>(std::ceil(static_cast<double>(amount) * growth)));
    }
}

void run_in_pieces(const gpu::Clock& clock, std::uint64_t total,
                   const std::function<void(std::uint64_t, std::uint64_t)>& run) {
    constexpr std::uint64_t least_piece = 64 * KiB;
    auto piece = least_piece;
    for (std::uint64_t first = 0; first < total;) {
        const auto count = std::min(piece, total - first);
        const gpu::Stopwatch stopwatch(clock);
        run(first, count);
        first += count;
        const double seconds = stopwatch.elapsed().count();
        piece = seconds < 0.003 ? 4 * piece : seconds > 0.02 ? std::max(least_piece, piece / 2) : piece;
    }
}

void reject_work(const std::string& what_was_seen) {
    throw gpu::WrongData(what_was_seen + ": work did not run or data was damaged, so no figure is given");
}

void describe_queue(results::Benchmark& out, const gpu::Queue& queue) {
    out.queue = queue.describe();
    out.clock = queue.uses_timestamps() ? "gpu_timestamp" : "host";
}

void note_vram_read_time(results::Benchmark& out, const gpu::Buffer& mapped) {
    constexpr int reads = 64;
    const volatile std::uint32_t* word = mapped.words();
    for (int attempt = 0; attempt < 3; ++attempt) {  // the first may meet a page fault
        const host::Stopwatch stopwatch;
        for (int read = 0; read < reads; ++read) {
            [[maybe_unused]] const std::uint32_t value = *word;
        }
        const double each_ns = results::rounded(stopwatch.elapsed().count() * 1e9 / reads);
        out.fastest_vram_read_ns = std::min(each_ns, out.fastest_vram_read_ns.value_or(each_ns));
    }
}

void describe_dma(results::Benchmark& out, const gpu::Device& device, const gpu::Queue& queue,
                  const gpu::Buffer& host_end) {
    describe_queue(out, queue);
    out.memory = host_end.describe();
    out.dma_memory_obstacle = device.dma_memory_obstacle();
}

}  // namespace slotbench::benchmarks
