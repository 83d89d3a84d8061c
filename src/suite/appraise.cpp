#include "slotbench/suite/appraise.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/benchmarks/curve_shape.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::suite {
namespace {

bool mark_if_unstable(results::Point& point) {
    if (!stats::has_two_clusters(point.samples)) {
        return false;
    }
    point.percentiles = results::percentiles_of(point.samples);
    return true;
}

void appraise_stability(results::Benchmark& benchmark) {
    constexpr auto remedy = "Close other programs that use the GPU or the CPU, and run it again.";
    const auto unstable_points = std::ranges::count_if(benchmark.points, mark_if_unstable);
    if (benchmark.headline && mark_if_unstable(*benchmark.headline)) {
        const auto ordered = stats::sorted(benchmark.headline->samples);
        benchmark.warnings.push_back(
            {"unstable",
             fmt::format("The samples fall in two clusters, so no one figure describes them: p5 {:.4g}, p50 "
                         "{:.4g}, p95 {:.4g} {}. {}",
                         stats::quantile(ordered, 0.05), stats::quantile(ordered, 0.5), stats::quantile(ordered, 0.95),
                         benchmark.unit, remedy)});
    } else if (unstable_points > 0) {
        benchmark.warnings.push_back(
            {"unstable_points",
             fmt::format("At some of the curve's points the samples fall in two clusters; the result file "
                         "has their percentiles. {}",
                         remedy)});
    }
}

}  // namespace

void appraise(results::Benchmark& benchmark, std::optional<double> link_gb_per_s) {
    appraise_stability(benchmark);
    if (!benchmark.peak_gb_per_s || !link_gb_per_s) {
        return;
    }
    const bool both_ways = benchmark.name == "duplex-dma" || benchmark.name == "soak";
    const double limit = *link_gb_per_s * (both_ways ? 2 : 1);
    benchmark.peak_share_of_link = results::rounded(*benchmark.peak_gb_per_s / limit);
    if (benchmark.name == "duplex-dma" && benchmark.peak_share_of_link < 0.5) {
        benchmark.warnings.push_back(
            {"duplex_limited",
             "Both directions together moved less than the link can carry in one. That may be the limit of the GPU's "
             "copy engines or of the host's memory, and not the slot's: compare only with the same GPU."});
    }
    if (*benchmark.peak_gb_per_s > limit) {
        benchmark.warnings.push_back(
            {"faster_than_link",
             fmt::format("{:.4g} GB/s is more than the {:.4g} that the PCIe link can carry. The data came "
                         "from a cache or by another path, or the link is misreported: do not take it "
                         "for the slot's speed.",
                         *benchmark.peak_gb_per_s, limit)});
    }
}

void note_crossovers(results::Result& result) {
    for (auto& dma : result.benchmarks) {
        const auto* cpu = dma.name == "upload-dma"     ? result.measured("upload-cpu")
                          : dma.name == "download-dma" ? result.measured("download-cpu")
                                                       : nullptr;
        if (cpu != nullptr) {
            dma.overtakes_cpu_at_bytes = benchmarks::overtakes_at(dma.points, cpu->points);
        }
    }
}

}  // namespace slotbench::suite
