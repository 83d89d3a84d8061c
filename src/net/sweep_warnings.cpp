#include <fmt/format.h>

#include <algorithm>

#include "slotbench/net/sweep.hpp"

namespace slotbench::net {
namespace {

constexpr double busy_cpus_worth_a_warning = 0.3;
constexpr double widest_steady_margin = 0.1;

void warn_of_lost_frames(results::Benchmark& benchmark, const std::vector<results::NetCost>& costs) {
    if (std::ranges::any_of(costs, [](const auto& cost) { return cost.frames_lost.value_or(0) > 0; })) {
        benchmark.warnings.push_back({"frames_lost",
                                      "Raw frames were lost, and only those that arrived are counted. The sender keeps "
                                      "within the receiver's queue, so look for drops on the link."});
    }
}

void warn_about_dma(results::Benchmark& benchmark, const std::vector<results::NetCost>& costs) {
    const auto& ntb = benchmark.net_interface->ntb;
    if (!ntb || !costs.front().peers_gbit_per_s.empty()) {
        return;
    }
    const auto share = benchmark.direction == client_to_server ? &results::NetCost::sender_dma_share
                                                               : &results::NetCost::receiver_dma_share;
    if (std::ranges::none_of(costs, [&](const auto& cost) { return (cost.*share).has_value(); })) {
        benchmark.warnings.push_back({"dma_share_unknown",
                                      "ntb_transport's counters could not be read, so it is unknown whether DMA moved "
                                      "any frame. Run as root, with debugfs mounted."});
    } else if (ntb->use_dma == true && std::ranges::none_of(costs, [&](const auto& cost) { return cost.*share > 0; })) {
        benchmark.warnings.push_back(
            {"dma_not_used",
             "ntb_transport has use_dma on, but the CPU copied every frame. It needs a free DMA "
             "channel when ntb_netdev is loaded, and frames of at least copy_bytes."});
    }
}

}  // namespace

void add_warnings(results::Benchmark& benchmark, std::optional<double> busy_cpus) {
    if (!benchmark.headline) {
        return;
    }
    const auto& headline = *benchmark.headline;
    if (busy_cpus > busy_cpus_worth_a_warning) {
        benchmark.warnings.push_back(
            {"busy_machine", fmt::format("Other work kept {:.1f} CPUs busy before this path was measured. It slows the "
                                         "transfers and counts in the machine-wide CPU cost. Stop it and run again.",
                                         *busy_cpus)});
    }
    if (headline.ci95 && (*headline.ci95)[1] > headline.value.value_or(0) * (1 + widest_steady_margin)) {
        benchmark.warnings.push_back(
            {"unsteady",
             "The headline's interval is wider than 10 % each way. Try a longer --duration, or "
             "hold each end on one CPU."});
    }
    std::vector<results::NetCost> costs{headline.net.value_or(results::NetCost{})};
    for (const auto& point : benchmark.points) {
        costs.push_back(point.net.value_or(results::NetCost{}));
    }
    warn_of_lost_frames(benchmark, costs);
    if (benchmark.net_interface && benchmark.unit != "ns") {
        warn_about_dma(benchmark, costs);
    }
    if (benchmark.net_interface && benchmark.net_interface->same_host == true && benchmark.path != "loopback") {
        benchmark.warnings.push_back({"same_host",
                                      "The peer runs on this machine, so both ends share its CPUs and the traffic may "
                                      "have crossed no link."});
    }
}

}  // namespace slotbench::net
