#pragma once

#include <functional>

#include "slotbench/base/sizes.hpp"
#include "slotbench/gpu/device.hpp"
#include "slotbench/results/benchmark_table.hpp"

// Sizing, timing and describing GPU work.

namespace slotbench::benchmarks {

using gpu::Memory;

/// Host memory, or VRAM for the twin that is its control, as the benchmark's row has it.
inline Memory memory_under_test(const results::Benchmark& benchmark) {
    return results::spec_of(benchmark.name).link_use == results::LinkUse::none ? Memory::vram : Memory::host;
}

/// Throws Unsupported beyond the device's safe capacity.
std::unique_ptr<gpu::Buffer> allocate(gpu::Device& device, Memory memory, std::uint64_t size_bytes);

/// Every dispatch has a fixed cost: starting, finishing, perhaps filling a cache. So the same work is done twice, in a
/// short step and a long one, and only the difference counts.
inline constexpr std::string_view short_step = "short";
inline constexpr std::string_view long_step = "long";

/// That difference, for each such pair of steps. Noise can make it zero or less.
std::vector<double> extra_ns(const gpu::StepTimes& times);

/// The time of one unit of work, where each long step does `extra_units` more. Pairs that noise spoiled are left out.
std::vector<double> ns_per_unit(const gpu::StepTimes& times, std::uint64_t extra_units);

/// How much work takes about `target_ns`. It starts small and at most multiplies by eight, so that no GPU, however
/// slow, is held long.
std::uint64_t calibrate(double target_ns, std::uint64_t least, std::uint64_t most,
                        const std::function<double(std::uint64_t amount)>& time_ns);

/// Does `total` units of untimed work in as many submissions as keep each one short.
void run_in_pieces(const gpu::Clock& clock, std::uint64_t total,
                   const std::function<void(std::uint64_t first, std::uint64_t count)>& run);

/// Throws WrongData: the work did not happen as asked, so its time means nothing.
[[noreturn]] void reject_work(const std::string& what_was_seen);

/// Notes in the result which queue and clock gave its figures.
void describe_queue(results::Benchmark& out, const gpu::Queue& queue);

/// A driver that is short of VRAM moves buffers to host memory without a word, at any time. The CPU then reads them
/// from its cache, so this notes how fast it reads one word of a mapped buffer again and again.
void note_vram_read_time(results::Benchmark& out, const gpu::Buffer& mapped);

/// `describe_queue` for a copy engine's work, with the host memory that it used.
void describe_dma(results::Benchmark& out, const gpu::Device& device, const gpu::Queue& queue,
                  const gpu::Buffer& host_end);

}  // namespace slotbench::benchmarks
