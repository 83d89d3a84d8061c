#pragma once

#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// Notes in the result which queue and host memory the copies used, and warns where either may have held them back.
void record_copy_setup(const Session& session, const gpu::Queue& queue, const gpu::Buffer& host_end,
                       results::Benchmark& out);

}  // namespace slotbench::benchmarks
