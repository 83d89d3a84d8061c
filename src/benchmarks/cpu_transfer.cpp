// upload-cpu and download-cpu: one core copies each message through the BAR.
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/transfer.hpp"
#include "slotbench/host/affinity.hpp"
#include "slotbench/host/cpu_cache.hpp"
#include "slotbench/host/memory.hpp"
#include "slotbench/host/streaming_copy.hpp"

namespace slotbench::benchmarks {
namespace {

Carrier cpu_carrier(const Transfer& transfer, host::StreamingCopy method) {
    const auto move = [&transfer, method](const Burst& burst) {
        const auto* from = transfer.source().words() + burst.offset_bytes / 4;
        auto* to = transfer.destination().words() + burst.offset_bytes / 4;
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
    return {move, std::uint64_t{1} << 16U, 80e6};
}

void measure_cpu_copy(Session& session, results::Benchmark& out, Direction direction) {
    session.wake();
    const host::ThreadPin pin;
    auto transfer = Transfer::open(session, direction, Place::cached_host, Place::mappable_vram);
    // A page faults once for its first read, and may again for its first write.
    host::touch_pages(transfer.source().words(), transfer.source().size_bytes());
    for (std::uint64_t word = 0; word < transfer.destination().size_bytes() / 4; word += 1024) {
        transfer.destination().words()[word] = 0;
    }
    session.record_memory(out, transfer.device_end());
    out.clock = "host";

    const auto methods = host::streaming_copies();
    transfer.measure(cpu_carrier(transfer, methods.front()), out);
    out.memcpy_gb_per_s = transfer.measure_headline(cpu_carrier(transfer, methods.back())).value;
}

}  // namespace

void measure_upload_cpu(Session& session, results::Benchmark& out) {
    measure_cpu_copy(session, out, Direction::upload);
}

void measure_download_cpu(Session& session, results::Benchmark& out) {
    measure_cpu_copy(session, out, Direction::download);
}

}  // namespace slotbench::benchmarks
