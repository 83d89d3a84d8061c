#include "slotbench/suite/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slotbench::suite {
namespace {

using namespace benchmarks;

// clang-format off
constexpr auto entries = std::to_array<Entry>({
    {"gpu-host-latency",   "ns",   "a GPU load from host memory that misses every cache", measure_gpu_host_latency},
    {"gpu-vram-latency",   "ns",   "the same load from VRAM, as the control",             measure_gpu_vram_latency},
    {"cpu-vram-latency",   "ns",   "an uncached CPU read of VRAM, at 4 KiB",              measure_cpu_vram_latency},
    {"cpu-host-latency",   "ns",   "a CPU read of DRAM, as the floor",                    measure_cpu_host_latency},
    {"gpu-host-bandwidth", "GB/s", "cache hits on host memory at 16 KiB, not link speed", measure_gpu_host_bandwidth},
    {"gpu-vram-bandwidth", "GB/s", "cache hits on VRAM at 16 KiB, not link speed",        measure_gpu_vram_bandwidth},
    {"upload-dma",         "GB/s", "64 MiB messages to VRAM by copy command",             measure_upload_dma, 1},
    {"upload-shader",      "GB/s", "64 MiB messages to VRAM by shader",                   measure_upload_shader},
    {"upload-cpu",         "GB/s", "64 MiB messages to VRAM by one CPU core",             measure_upload_cpu},
    {"download-dma",       "GB/s", "64 MiB messages from VRAM by copy command",           measure_download_dma, 1},
    {"download-shader",    "GB/s", "64 MiB messages from VRAM by shader",                 measure_download_shader},
    {"download-cpu",       "GB/s", "64 MiB messages from VRAM by one CPU core",           measure_download_cpu},
    {"duplex-dma",         "GB/s", "copies in both directions at once, summed",           measure_duplex_dma, 3},
    {"loaded-latency",     "ns",   "a miss to host memory at half the link's peak load",  measure_loaded_latency},
    {"tail-latency",       "ns",   "p99 of single misses to host memory",                 measure_tail_latency},
    {"doorbell",           "ns",   "the median trip from CPU to GPU and back",            measure_doorbell, 0, Runs::when_named},
    {"soak",               "GB/s", "checked copies in both directions, held and summed",  measure_soak, 3, Runs::with_soak},
});
// clang-format on

const Entry& entry_named(const std::string& name, bool with_soak) {
    const auto* found = std::find_if(entries.data(), entries.data() + entries.size(),
                                     [&](const Entry& entry) { return entry.name == name; });
    if (found == entries.data() + entries.size()) {
        throw Error(ExitCode::bad_input,
                    name.starts_with("net-")
                        ? fmt::format("'{}' is not for `run`. Try `slotbench net run`.", name)
                        : fmt::format("there is no benchmark '{}'. `slotbench list` names them.", name));
    }
    if (found->runs == Runs::with_soak && !with_soak) {
        throw Error(ExitCode::bad_input, "a soak needs a length. Try --soak 60.");
    }
    return *found;
}

}  // namespace

std::span<const Entry> catalog() {
    return entries;
}

std::vector<Entry> select_benchmarks(const std::vector<std::string>& names, bool with_soak) {
    std::vector<Entry> chosen;
    const auto choose = [&](const Entry& entry) {
        if (std::ranges::find(chosen, entry.name, &Entry::name) == chosen.end()) {
            chosen.push_back(entry);
        }
    };
    for (const auto& name : names) {
        choose(entry_named(name, with_soak));
    }
    for (const auto& entry : entries) {
        if (with_soak ? entry.runs == Runs::with_soak : names.empty() && entry.runs == Runs::by_default) {
            choose(entry);
        }
    }
    return chosen;
}

}  // namespace slotbench::suite
