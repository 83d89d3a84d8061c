#pragma once

#include "slotbench/benchmarks/session.hpp"

// Each benchmark fills `out` as it goes, the headline first, so that an interrupted one keeps what it finished.
// It throws Unsupported where it cannot run, and any other Error where its work failed a check. None prints.

namespace slotbench::benchmarks {

using Measure = void(Session& session, results::Benchmark& out);

Measure measure_gpu_host_latency, measure_gpu_vram_latency;
Measure measure_cpu_vram_latency, measure_cpu_host_latency;
Measure measure_gpu_host_bandwidth, measure_gpu_vram_bandwidth;
Measure measure_upload_dma, measure_download_dma;
Measure measure_upload_shader, measure_download_shader;
Measure measure_upload_cpu, measure_download_cpu;
Measure measure_duplex_dma;
Measure measure_loaded_latency;
Measure measure_tail_latency;
Measure measure_doorbell;
Measure measure_soak;

}  // namespace slotbench::benchmarks
