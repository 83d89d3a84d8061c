// upload-shader and download-shader: one dispatch for each message.
#include <copy.spv.h>

#include "shared.h"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/benchmarks/transfer.hpp"

namespace slotbench::benchmarks {
namespace {

void measure_shader_copy(Session& session, results::Benchmark& out, Direction direction) {
    auto transfer = Transfer::open(session, direction, Place::host, Place::vram);
    const gpu::Kernel kernel(session.pipelines(), {copy_spv}, {&transfer.source(), &transfer.destination()});
    session.record_memory(out, transfer.host_end());
    Session::record_queue(out, session.compute());

    const auto move = [&](const Burst& burst) {
        const auto vectors = burst.message_bytes / 16;
        const gpu::Step dispatches = [&](VkCommandBuffer commands) {
            for (std::uint64_t message = 0; message < burst.messages; ++message) {
                if (message > 0) {
                    gpu::record_barrier_between_dispatches(commands);
                }
                const shared::CopyArguments arguments{
                    static_cast<std::uint32_t>(burst.offset_bytes / 16 + message * vectors),
                    static_cast<std::uint32_t>(vectors)};
                kernel.dispatch(commands, arguments, divide_up(vectors, shared::copy_vectors_per_workgroup));
            }
        };
        return session.compute().time({dispatches}).front();
    };
    transfer.measure({move}, out);
}

}  // namespace

void measure_upload_shader(Session& session, results::Benchmark& out) {
    measure_shader_copy(session, out, Direction::upload);
}

void measure_download_shader(Session& session, results::Benchmark& out) {
    measure_shader_copy(session, out, Direction::download);
}

}  // namespace slotbench::benchmarks
