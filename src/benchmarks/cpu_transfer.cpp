// upload-cpu and download-cpu: one core copies each message through the BAR.
#include "common/copy_timer.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/host/affinity.hpp"
#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/streaming_copy.hpp"

namespace slotbench::benchmarks {
namespace {

CopyMethod cpu_method(Sampler& sampler, const CopyTimer& timer, host::StreamingCopy method) {
    const auto move = [&timer, method](const Burst& burst) {
        const auto* from = timer.source().words() + burst.offset_bytes / 4;
        auto* to = timer.destination().words() + burst.offset_bytes / 4;
        const auto message_words = burst.message_bytes / 4;
        const host::Stopwatch stopwatch;
        for (std::uint64_t message = 0; message < burst.messages; ++message) {
            method.copy(to + message * message_words, from + message * message_words, burst.message_bytes);
        }
        // Writes over PCIe are posted. A read cannot pass them, so its return shows that they have landed.
        host::drain_stores();
        host::touch_pages(to + burst.bytes() / 4 - 1, 4);
        host::drain_stores();
        return stopwatch.elapsed().count() * 1e9;
    };
    const auto move_beside_gpu = [&sampler, move](const Burst& burst) {
        return sampler.keeping_gpu_awake([&] { return move(burst); });
    };
    return {move_beside_gpu, std::uint64_t{1} << 16U, 80e6, Worker::cpu_over_link};
}

}  // namespace

void measure_cpu_copy(Session& session, results::Benchmark& out) {
    session.sampler.wake();
    const host::ThreadPin pin;
    auto timer = CopyTimer::open(session, out, Memory::host_readback, Memory::mappable_vram);
    // A page faults once for its first read, and may again for its first write.
    host::touch_pages(timer.source().words(), timer.source().size_bytes());
    for (std::uint64_t word = 0; word < timer.destination().size_bytes() / 4; word += 1024) {
        timer.destination().words()[word] = 0;
    }
    out.memory = timer.device_end().describe();
    out.clock = "host";
    note_vram_read_time(out, timer.device_end());

    const auto methods = host::streaming_copies();
    timer.measure(cpu_method(session.sampler, timer, methods.front()), out);
    out.memcpy_gb_per_s = timer.measure_headline(cpu_method(session.sampler, timer, methods.back())).value;
    note_vram_read_time(out, timer.device_end());
}

}  // namespace slotbench::benchmarks
