// upload-dma and download-dma: one copy command for each message.
#include "common/copy_timer.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"

namespace slotbench::benchmarks {
namespace {

CopyMethod dma_method(const CopyTimer& ends, gpu::Queue& queue, bool as_images) {
    return {[&ends, &queue, as_images](const Burst& burst) {
        gpu::Step copies{"copy"};
        for (std::uint64_t message = 0; message < burst.messages; ++message) {
            const auto offset = burst.offset_bytes + message * burst.message_bytes;
            copies.commands.emplace_back(
                gpu::Copy{&ends.source(), &ends.destination(), burst.message_bytes, offset, offset, as_images});
        }
        return queue.time({copies}).of("copy");
    }};
}

}  // namespace

void measure_dma_copy(Session& session, results::Benchmark& out) {
    auto timer = CopyTimer::open(session, out, Memory::host_for_dma, Memory::vram);
    auto& queue = *session.device().copy_queues().at(0);
    if (queue.enable_image_copies(timer.device_end())) {
        const auto rates = timer.best_rates({dma_method(timer, queue, false), dma_method(timer, queue, true)});
        out.copied_as_images = rates.back() > rates.front() ? std::optional(true) : std::nullopt;
    }
    describe_dma(out, session.device(), queue, timer.host_end());
    timer.measure(dma_method(timer, queue, out.copied_as_images.has_value()), out);
}

}  // namespace slotbench::benchmarks
