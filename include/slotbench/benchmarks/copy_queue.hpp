#pragma once

#include "slotbench/gpu/queue.hpp"
#include "slotbench/results/benchmark.hpp"

namespace slotbench::benchmarks {

inline void warn_unless_copy_engine(const gpu::Queue& queue, results::Benchmark& out) {
    if (!queue.transfer_only()) {
        out.warnings.push_back(
            {"no_transfer_queue",
             "No transfer-only queue was free for these copies, so the driver may have run them as a "
             "shader and not on a copy engine. On RADV, try RADV_PERFTEST=transfer_queue."});
    }
}

}  // namespace slotbench::benchmarks
