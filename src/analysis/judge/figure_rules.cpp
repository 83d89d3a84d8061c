// What one benchmark's facts say of its figures.
//
// A screen says a warning once for all the benchmarks that have it, so a message quotes no headline of its own.
#include <algorithm>
#include <cmath>

#include "rules.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

void judge_samples(const results::Benchmark& benchmark, WarningList& warnings) {
    const auto is_unstable = [](const results::Point& point) { return stats::has_two_clusters(point.samples); };
    if (benchmark.headline && is_unstable(*benchmark.headline)) {
        warn(warnings, "unstable", "The samples fall in two clusters, so no one figure describes them");
    } else if (std::ranges::any_of(benchmark.points, is_unstable)) {
        warnings.push_back({"unstable_points"});
    }
    if (benchmark.timestamps_may_lag.value_or(false) && benchmark.clock != "host") {
        warnings.push_back({"timestamps_lag"});
    }
    if (benchmark.headline && benchmark.headline->load_gb_per_s && benchmark.peak_gb_per_s &&
        std::abs(*benchmark.headline->load_gb_per_s / *benchmark.peak_gb_per_s - 0.5) > 0.1) {
        warnings.push_back({"load_off_target"});
    }
}

void judge_page_faults(const results::Benchmark& benchmark, WarningList& warnings) {
    constexpr double least_step = 1.1;
    std::vector<std::string> sizes;
    const results::Point* before = nullptr;
    for (const auto& point : benchmark.points) {
        if (!point.size_bytes || !point.value) {
            continue;
        }
        if (before != nullptr && *point.value > least_step * before->value.value_or(0) &&
            point.page_faults > before->page_faults.value_or(0)) {
            sizes.push_back(format_size(*point.size_bytes));
        }
        before = &point;
    }
    if (!sizes.empty()) {
        warnings.push_back(
            {"page_faults", fmt::format("The curve of {} steps up at {}, where page faults rose too. Such a step "
                                        "may be the operating system's and not the link's; go by the headline.",
                                        benchmark.name, fmt::join(sizes, ", "))});
    }
}

void judge_against_link(const results::Benchmark& benchmark, const results::Result& result, WarningList& warnings) {
    const auto& spec = results::spec_of(benchmark.name);
    if (benchmark.peak_share_of_link > 1) {
        warn(warnings, "faster_than_link", "The rate is more than a {} link can carry, so the data took another way",
             results::format_link(ceiling_of(result)));
    }
    if (spec.link_use == results::LinkUse::both_ways && benchmark.peak_share_of_link.value_or(1) < 0.5) {
        warnings.push_back({"duplex_limited"});
    }
    const bool cpu_reads_vram =
        spec.better == results::Better::lower && spec.link_use != results::LinkUse::none && !benchmark.queue;
    const double headline_ns =
        cpu_reads_vram && benchmark.headline ? benchmark.headline->value.value_or(fastest_link_ns) : fastest_link_ns;
    if (result.device && result.device->crosses_pcie &&
        std::min(headline_ns, benchmark.fastest_vram_read_ns.value_or(fastest_link_ns)) < fastest_link_ns) {
        warnings.push_back({"vram_at_cache_speed"});
    }
}

void judge_copies(const results::Benchmark& benchmark, WarningList& warnings) {
    if (results::spec_of(benchmark.name).copy_queues > 0 && benchmark.queue && !benchmark.queue->transfer_only) {
        warnings.push_back({"no_transfer_queue"});
    }
    if (!benchmark.dma_memory_obstacle.empty()) {
        warnings.push_back(
            {"copied_through_cache",
             fmt::format("These copies used Vulkan's own host memory: {}. NVIDIA GPUs reach that through "
                         "their cache, so the slot may carry more than this.",
                         benchmark.dma_memory_obstacle)});
    }
    if (benchmark.data_errors > 0U) {
        warn(warnings, "data_errors", "{} words came back changed", benchmark.data_errors.value_or(0));
    }
}

}  // namespace

WarningList figure_warnings(const results::Benchmark& benchmark, const results::Result& result) {
    WarningList warnings;
    judge_copies(benchmark, warnings);
    if (benchmark.link_health) {
        judge_soaked_link(*benchmark.link_health, result, warnings);
    }
    judge_page_faults(benchmark, warnings);
    judge_samples(benchmark, warnings);
    judge_against_link(benchmark, result, warnings);
    return warnings;
}

}  // namespace slotbench::analysis
