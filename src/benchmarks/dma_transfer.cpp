// upload-dma and download-dma: one copy command for each message.
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/copy_setup.hpp"
#include "slotbench/benchmarks/transfer.hpp"
#include "slotbench/gpu/row_image.hpp"

namespace slotbench::benchmarks {
namespace {

/// NVIDIA's transfer queue pauses after this much of a buffer copy, but copies an image in one go.
constexpr auto longest_unbroken_copy_bytes = 4 * MiB;

/// With `rows`, an image over the end in VRAM, large messages of whole rows are copied as images.
Carrier dma_carrier(const Transfer& transfer, gpu::Queue& queue, const gpu::RowImage* rows = nullptr) {
    const auto record = [&transfer, rows](VkCommandBuffer commands, std::uint64_t offset, std::uint64_t bytes) {
        if (rows == nullptr || bytes <= longest_unbroken_copy_bytes ||
            (offset | bytes) % gpu::RowImage::row_bytes != 0) {
            gpu::record_copy(commands, transfer.source(), transfer.destination(), {offset, offset, bytes});
        } else if (&transfer.source() == &transfer.host_end()) {
            rows->record_copy_from(commands, transfer.source(), offset, bytes);
        } else {
            rows->record_copy_to(commands, transfer.destination(), offset, bytes);
        }
    };
    return {[record, &queue](const Burst& burst) {
        const gpu::Step copies = [&](VkCommandBuffer commands) {
            for (std::uint64_t message = 0; message < burst.messages; ++message) {
                record(commands, burst.offset_bytes + message * burst.message_bytes, burst.message_bytes);
            }
        };
        return queue.time({copies}).front();
    }};
}

std::optional<gpu::RowImage> rows_if_faster(const Session& session, Transfer& transfer, gpu::Queue& queue) {
    auto rows = gpu::is_nvidia(session.info()) && queue.transfer_only()
                    ? gpu::RowImage::over(transfer.device_end(), queue)
                    : std::nullopt;
    if (rows) {
        const auto rates = transfer.best_rates({dma_carrier(transfer, queue), dma_carrier(transfer, queue, &*rows)});
        if (rates.back() <= rates.front()) {
            rows.reset();
        }
    }
    return rows;
}

void measure_dma(Session& session, results::Benchmark& out, Direction direction) {
    auto transfer = Transfer::open(session, direction, Place::copied_host, Place::vram);
    auto& queue = *session.copy_queues().at(0);
    const auto rows = rows_if_faster(session, transfer, queue);
    record_copy_setup(session, queue, transfer.host_end(), out);
    out.copied_as_images = rows ? std::optional(true) : std::nullopt;
    transfer.measure(dma_carrier(transfer, queue, rows ? &*rows : nullptr), out);
}

}  // namespace

void measure_upload_dma(Session& session, results::Benchmark& out) {
    measure_dma(session, out, Direction::upload);
}

void measure_download_dma(Session& session, results::Benchmark& out) {
    measure_dma(session, out, Direction::download);
}

}  // namespace slotbench::benchmarks
