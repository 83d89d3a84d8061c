// The table of benchmarks, in the order run. BenchmarkSpec explains the columns. A GPU_BENCHMARK also names the
// function that measures it. The file that includes this one defines both macros.
// clang-format off
GPU_BENCHMARK(measure_gpu_latency, "gpu-host-latency", "GPU latency to host memory",
    "a GPU read of host memory that misses every cache", "ns", lower, one_way, buffer_size, .floor_percent = 0.5,
    .control = "gpu-vram-latency", .page_order = 1,
    .at_a_glance = "the GPU's wait for system RAM")
GPU_BENCHMARK(measure_gpu_latency, "gpu-vram-latency", "GPU latency to VRAM",
    "the same read from VRAM, as the control", "ns", lower, none, buffer_size, .floor_percent = 0.5, .page_order = 17)
GPU_BENCHMARK(measure_cpu_vram_latency, "cpu-vram-latency", "CPU latency to VRAM",
    "an uncached CPU read of VRAM, at 4 KiB", "ns", lower, one_way, buffer_size, .floor_percent = 3, .page_order = 15,
    .second_round = true)
GPU_BENCHMARK(measure_cpu_host_latency, "cpu-host-latency", "CPU latency to host memory",
    "a CPU read of DRAM, as the floor", "ns", lower, none, buffer_size, .floor_percent = 4, .page_order = 16,
    .second_round = true)
GPU_BENCHMARK(measure_read_bandwidth, "gpu-host-bandwidth", "GPU read bandwidth from host memory",
    "cache hits on host memory at 16 KiB, not link speed", "GB/s", higher, one_way, buffer_size, .floor_percent = 3,
    .control = "gpu-vram-bandwidth", .counts_cache_hits = true, .page_order = 2)
GPU_BENCHMARK(measure_read_bandwidth, "gpu-vram-bandwidth", "GPU read bandwidth from VRAM",
    "cache hits on VRAM at 16 KiB, not link speed", "GB/s", higher, none, buffer_size, .floor_percent = 3,
    .counts_cache_hits = true, .page_order = 18)
GPU_BENCHMARK(measure_dma_copy, "upload-dma", "Upload by the copy engine",
    "64 MiB messages to VRAM by copy command", "GB/s", higher, one_way, message_size, .cpu_counterpart = "upload-cpu",
    .family = Family::upload, .page_order = 7, .copy_queues = 1,
    .at_a_glance = "copying to the GPU", .second_round = true)
GPU_BENCHMARK(measure_shader_copy, "upload-shader", "Upload by a shader",
    "64 MiB messages to VRAM by shader", "GB/s", higher, one_way, message_size, .family = Family::upload, .page_order = 8,
    .second_round = true)
GPU_BENCHMARK(measure_cpu_copy, "upload-cpu", "Upload by the CPU",
    "64 MiB messages to VRAM by one CPU core", "GB/s", higher, one_way, message_size, .family = Family::upload,
    .page_order = 9)
GPU_BENCHMARK(measure_dma_copy, "download-dma", "Download by the copy engine",
    "64 MiB messages from VRAM by copy command", "GB/s", higher, one_way, message_size,
    .cpu_counterpart = "download-cpu", .family = Family::download, .page_order = 10, .copy_queues = 1,
    .at_a_glance = "copying from the GPU", .second_round = true)
GPU_BENCHMARK(measure_shader_copy, "download-shader", "Download by a shader",
    "64 MiB messages from VRAM by shader", "GB/s", higher, one_way, message_size, .family = Family::download,
    .page_order = 11, .second_round = true)
GPU_BENCHMARK(measure_cpu_copy, "download-cpu", "Download by the CPU",
    "64 MiB messages from VRAM by one CPU core", "GB/s", higher, one_way, message_size, .family = Family::download,
    .page_order = 12)
GPU_BENCHMARK(measure_duplex_dma, "duplex-dma", "Both directions at once",
    "copies in both directions at once, summed", "GB/s", higher, both_ways, message_size, .page_order = 13,
    .copy_queues = 3,
    .at_a_glance = "both ways at once, summed", .second_round = true)
GPU_BENCHMARK(measure_loaded_latency, "loaded-latency", "Latency under load",
    "a miss to host memory at half the link's peak load", "ns", lower, one_way, link_load, .floor_percent = 3,
    .page_order = 4,
    .at_a_glance = "that wait on a half-busy link")
GPU_BENCHMARK(measure_tail_latency, "tail-latency", "Latency of single reads",
    "p99 of single misses to host memory", "ns", lower, one_way, buffer_size, .floor_percent = 15,
    .busy_over_best_look = 1.15, .page_order = 5)
GPU_BENCHMARK(measure_doorbell, "doorbell", "Round trip from CPU to GPU",
    "the median trip from CPU to GPU and back", "ns", lower, one_way, message_size, .floor_percent = 4, .page_order = 6,
    .runs = Runs::when_named)
GPU_BENCHMARK(measure_soak, "soak", "Transfer rate over time",
    "checked copies in both directions, held and summed", "GB/s", higher, both_ways, time, .page_order = 14,
    .runs = Runs::with_soak, .copy_queues = 3,
    .at_a_glance = "the rate that the soak held")

NET_BENCHMARK("net-stream", "TCP throughput", "TCP throughput to another host, by message size", "Gbit/s", higher,
    .floor_percent = 8, .family = Family::net, .page_order = 3, .runs = Runs::in_net_run,
    .at_a_glance = "TCP throughput")
NET_BENCHMARK("net-round-trip", "Request and reply", "a TCP request to another host and its reply", "ns", lower,
    .floor_percent = 8, .family = Family::net, .page_order = 20, .runs = Runs::in_net_run,
    .at_a_glance = "a request and its reply")
NET_BENCHMARK("net-raw", "Throughput in raw frames", "the same stream in bare Ethernet frames, without TCP/IP",
    "Gbit/s", higher, .floor_percent = 8, .family = Family::net, .page_order = 19, .runs = Runs::in_net_run)
NET_BENCHMARK("ntb-perf", "Writes through the NTB", "the kernel's own test of a non-transparent bridge", "Gbit/s",
    higher, .page_order = 21, .runs = Runs::in_net_ntb)
NET_BENCHMARK("ntb-perf-dma", "Writes through the NTB by DMA", "that test, by a DMA engine", "Gbit/s", higher,
    .page_order = 22, .runs = Runs::in_net_ntb)
NET_BENCHMARK("ntb-perf-cpu", "Writes through the NTB by the CPU", "that test, by the CPU", "Gbit/s", higher,
    .page_order = 23, .runs = Runs::in_net_ntb)
// clang-format on
