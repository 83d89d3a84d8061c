// upload-shader and download-shader: one dispatch for each message.
#include "common/copy_timer.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"

namespace slotbench::benchmarks {

void measure_shader_copy(Session& session, results::Benchmark& out) {
    auto timer = CopyTimer::open(session, out, Memory::host, Memory::vram);
    session.device().load_kernel(shared::CopyArguments{}, 0);
    out.memory = timer.host_end().describe();
    describe_queue(out, session.device().compute());

    const auto move = [&](const Burst& burst) {
        const auto vectors = burst.message_bytes / 16;
        gpu::Step copies{"copy"};
        for (std::uint64_t message = 0; message < burst.messages; ++message) {
            if (message > 0) {
                copies.commands.emplace_back(gpu::Barrier{});
            }
            const shared::CopyArguments arguments{
                static_cast<std::uint32_t>(burst.offset_bytes / 16 + message * vectors),
                static_cast<std::uint32_t>(vectors)};
            copies.commands.emplace_back(gpu::Dispatch{arguments,
                                                       {&timer.source(), &timer.destination()},
                                                       divide_up(vectors, shared::copy_vectors_per_workgroup)});
        }
        return session.device().compute().time({copies}).of("copy");
    };
    timer.measure({move}, out);
}

}  // namespace slotbench::benchmarks
