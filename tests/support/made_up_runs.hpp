#pragma once

#include <string>

#include "slotbench/analysis/pool.hpp"

namespace slotbench::testing {

inline results::Benchmark made_up_benchmark(const std::string& name, double value, const std::string& unit = "ns") {
    return {.name = name,
            .unit = unit,
            .headline = results::Point{.value = value, .ci95 = {{value * 0.998, value * 1.002}}}};
}

/// A run of gpu-host-latency in the CPU's slot, or with hops in the chipset's.
inline analysis::Run made_up_run(double latency_ns, std::uint32_t chipset_hops = 0) {
    using results::Attachment;
    const std::string label = chipset_hops == 0 ? "cpu" : "chipset";
    return {label + ".json",
            {.platform = {.name = "board", .machine = "one"},
             .device = results::Device{.name = "GPU",
                                       .address = "0000:0" + std::to_string(1 + chipset_hops) + ":00.0",
                                       .crosses_pcie = true},
             .slot = results::Slot{.label = label,
                                   .attachment = chipset_hops == 0 ? Attachment::cpu : Attachment::chipset,
                                   .chipset_hops = chipset_hops},
             .benchmarks = {made_up_benchmark("gpu-host-latency", latency_ns)}}};
}

}  // namespace slotbench::testing
