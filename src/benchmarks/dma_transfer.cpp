// upload-dma and download-dma: one copy command for each message.
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/copy_queue.hpp"
#include "slotbench/benchmarks/transfer.hpp"

namespace slotbench::benchmarks {
namespace {

void measure_dma(Session& session, results::Benchmark& out, Direction direction) {
    auto transfer = Transfer::open(session, direction, Place::host, Place::vram);
    auto& queue = *session.copy_queues().at(0);
    session.record_memory(out, transfer.host_end());
    Session::record_queue(out, queue);
    warn_unless_copy_engine(queue, out);

    const auto move = [&](const Burst& burst) {
        const gpu::Step copies = [&](VkCommandBuffer commands) {
            for (std::uint64_t message = 0; message < burst.messages; ++message) {
                const auto offset = burst.offset_bytes + message * burst.message_bytes;
                gpu::record_copy(commands, transfer.source(), transfer.destination(),
                                 {offset, offset, burst.message_bytes});
            }
        };
        return queue.time({copies}).front();
    };
    transfer.measure({move}, out);
}

}  // namespace

void measure_upload_dma(Session& session, results::Benchmark& out) {
    measure_dma(session, out, Direction::upload);
}

void measure_download_dma(Session& session, results::Benchmark& out) {
    measure_dma(session, out, Direction::download);
}

}  // namespace slotbench::benchmarks
