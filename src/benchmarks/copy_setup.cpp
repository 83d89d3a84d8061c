#include "slotbench/benchmarks/copy_setup.hpp"

namespace slotbench::benchmarks {

void record_copy_setup(const Session& session, const gpu::Queue& queue, const gpu::Buffer& host_end,
                       results::Benchmark& out) {
    session.record_memory(out, host_end);
    Session::record_queue(out, queue);
    if (!queue.transfer_only()) {
        out.warnings.push_back(
            {"no_transfer_queue",
             "No transfer-only queue was free for these copies, so the driver may have run them as a "
             "shader and not on a copy engine. On RADV, try RADV_PERFTEST=transfer_queue."});
    }
    if (const auto cause = session.why_copied_host_is_slow(); !cause.empty()) {
        out.warnings.push_back(
            {"copied_through_cache",
             "These copies used Vulkan's own host memory: " + cause +
                 ". NVIDIA GPUs reach that through their cache, so the slot may carry more than this."});
    }
}

}  // namespace slotbench::benchmarks
