// cpu-vram-latency and cpu-host-latency: the CPU follows a chain, on one core, by the host's clock.
#include <fmt/format.h>

#include <numeric>

#include "common/chain_writer.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/host/affinity.hpp"
#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/host/memory.hpp"

namespace slotbench::benchmarks {
namespace {

/// Walks a chain a stretch at a time, checking each stretch's end and counting the page faults during it.
class CpuWalker {
public:
    CpuWalker(const std::uint32_t* words, std::uint64_t size_bytes) : words_(words), size_words_(size_bytes / 4) {}

    double time_ns(const Chain& chain, std::uint64_t loads) {
        auto word = word_after(chain, position_, 0);
        const auto faults_before = host::page_faults();
        const host::Stopwatch stopwatch;
        for (std::uint64_t load = 0; load < loads && word < size_words_; ++load) {  // the GPU may have written anything
            word = words_[word];
        }
        const double taken_ns = stopwatch.elapsed().count() * 1e9;
        if (const auto faults = host::page_faults(); faults && faults_before) {
            faults_ = faults_.value_or(0) + *faults - *faults_before;
        }
        position_ += loads;
        if (word != word_after(chain, position_, 0)) {
            reject_work("the CPU's chase ended on the wrong word");
        }
        return taken_ns;
    }

    std::optional<std::uint64_t> take_faults() { return std::exchange(faults_, std::nullopt); }

private:
    const volatile std::uint32_t* words_;
    std::uint64_t size_words_;
    std::uint64_t position_ = 0;
    std::optional<std::uint64_t> faults_;
};

Chain chain_for_cpu(Session& session, std::uint64_t size_bytes) {
    return curve_chain(size_bytes, session.options, session.random_key());
}

results::Point time_steady_walk(Session& session, Effort effort, CpuWalker walker, const Chain& chain) {
    const auto time_ns = [&](std::uint64_t loads) {
        const auto walk = [&] { return walker.time_ns(chain, loads); };
        return effort.worker == Worker::cpu_alone ? walk() : session.sampler.keeping_gpu_awake(walk);
    };
    auto loads = calibrate(300e3, 64, 1U << 20U, time_ns);
    // After whole laps a walk is back at its start, and a damaged chain could end there too.
    while (std::gcd(loads, std::uint64_t{chain.count}) != 1) {
        ++loads;
    }
    walker.take_faults();
    auto point =
        session.sampler.sample(effort, [&] { return std::vector{time_ns(loads) / static_cast<double>(loads)}; });
    point.page_faults = walker.take_faults();
    return point;
}

results::Point time_vram_reads(Session& session, Effort effort, const gpu::Buffer& buffer, const Chain& chain) {
    write_chains_by_gpu(session.device(), buffer, {&chain, 1});
    host::touch_pages(buffer.words(), buffer.size_bytes());
    return time_steady_walk(session, effort.by(Worker::cpu_over_link), {buffer.words(), buffer.size_bytes()}, chain);
}

results::Point time_dram_misses(Session& session) {
    // Few enough pages for the TLB even where they are small, and few lines in each, in no order, for a prefetcher.
    constexpr std::uint32_t stride_bytes = 1024 + 64;
    constexpr std::uint64_t loads = 2048;
    if (!host::can_flush_cache()) {
        throw Unsupported("slotbench cannot empty this processor's caches");
    }
    const host::Pages pages(loads * stride_bytes);
    CpuWalker walker(pages.words(), loads * stride_bytes);
    auto point = session.sampler.sample(headline_effort.by(Worker::cpu_alone), [&] {
        const auto chain = plain_chain(loads * stride_bytes, stride_bytes, true, session.random_key());
        write_chain_and_flush(pages.words(), chain);
        return std::vector{walker.time_ns(chain, loads - 1) / (loads - 1)};
    });
    point.page_faults = walker.take_faults();
    return point;
}

results::Point time_host_reads(Session& session, std::uint64_t size_bytes) {
    if (const auto free_bytes = host::available_memory_bytes(); free_bytes && size_bytes > *free_bytes / 2) {
        throw Unsupported(fmt::format("more than half of the {} MiB of memory that is free", *free_bytes / MiB));
    }
    const auto chain = chain_for_cpu(session, size_bytes);
    const host::Pages pages(size_bytes);
    write_chain_and_flush(pages.words(), chain);
    // Laps in the chain's order, with loads that do not wait for each other. A last-level cache may take in a line
    // only once it has seen it used again, hence several.
    const host::Stopwatch stopwatch;
    for (int lap = 0; lap < 8 && stopwatch.elapsed().count() < 0.02; ++lap) {
        std::uint32_t sum = 0;
        for (std::uint32_t position = 0; position < chain.count; ++position) {
            sum += pages.words()[shared::word_at(chain, position)];
        }
        if (sum != sum_of_lap(chain)) {
            reject_work("the chain gave a wrong checksum");
        }
    }
    return time_steady_walk(session, curve_effort.by(Worker::cpu_alone), {pages.words(), size_bytes}, chain);
}

void note_disturbances(results::Benchmark& out, const host::ThreadPin& pin) {
    if (!pin.pinned()) {
        out.warnings.push_back(
            {"not_pinned", "The system would not pin the thread, so it may have moved between cores."});
    }
}

}  // namespace

void measure_cpu_vram_latency(Session& session, results::Benchmark& out) {
    session.sampler.wake();  // before pinning, which any thread that the driver starts would inherit
    const host::ThreadPin pin;
    out.clock = "host";
    const auto page = allocate(session.device(), Memory::mappable_vram, 4 * KiB);
    out.headline =
        time_vram_reads(session, headline_effort, *page, plain_chain(4 * KiB, 128, true, session.random_key()));
    out.headline->size_bytes = 4 * KiB;
    out.memory = page->describe();

    session.sampler.sweep_sizes(out, 4 * KiB, [&](std::uint64_t size_bytes) {
        const auto buffer = allocate(session.device(), Memory::mappable_vram, size_bytes);
        auto point = time_vram_reads(session, curve_effort, *buffer, chain_for_cpu(session, size_bytes));
        note_vram_read_time(out, *buffer);
        return point;
    });
    note_disturbances(out, pin);
}

void measure_cpu_host_latency(Session& session, results::Benchmark& out) {
    session.sampler.wake();  // once, so that the result has the link's state under load
    const host::ThreadPin pin;
    out.clock = "host";
    out.headline = time_dram_misses(session);
    session.sampler.sweep_sizes(out, 4 * KiB,
                                [&](std::uint64_t size_bytes) { return time_host_reads(session, size_bytes); });
    note_disturbances(out, pin);
}

}  // namespace slotbench::benchmarks
