#pragma once

#include "flow_set.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// An upload and a download, on the queues and with the commands that move most. It notes those in the result.
FlowSet duplex_flows(Session& session, results::Benchmark& out);

}  // namespace slotbench::benchmarks
