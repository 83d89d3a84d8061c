#include <algorithm>

#include "rules.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "slotbench/results/sampled.hpp"
#include "slotbench/stats/order.hpp"

namespace slotbench::analysis {
namespace {

void add_percentiles_if_unstable(results::Point& point) {
    if (stats::has_two_clusters(point.samples)) {
        point.percentiles = results::percentiles_of(point.samples);
    }
}

}  // namespace

void add_new_warnings(WarningList& warnings, const WarningList& found) {
    std::ranges::copy_if(found, std::back_inserter(warnings),
                         [&](const auto& warning) { return std::ranges::count(warnings, warning) == 0; });
}

results::Result judged(results::Result result) {
    const auto ceiling = ceiling_of(result).gb_per_s();
    for (auto& benchmark : result.benchmarks) {
        std::ranges::for_each(benchmark.points, add_percentiles_if_unstable);
        if (benchmark.headline) {
            add_percentiles_if_unstable(*benchmark.headline);
        }
        if (benchmark.peak_gb_per_s && ceiling) {
            const int directions = results::spec_of(benchmark.name).link_use == results::LinkUse::both_ways ? 2 : 1;
            benchmark.peak_share_of_link = results::rounded(*benchmark.peak_gb_per_s / (*ceiling * directions));
        }
        add_new_warnings(benchmark.warnings, figure_warnings(benchmark, result));
    }
    add_busy_warnings(result);
    add_new_warnings(result.warnings, slot_warnings(result));
    add_new_warnings(result.warnings, expectation_warnings(result));
    return result;
}

ExitCode exit_code_of(const results::Result& result) {
    if (std::ranges::any_of(result.benchmarks, &results::Benchmark::went_wrong)) {
        return ExitCode::failed;
    }
    return expectation_warnings(result).empty() ? ExitCode::done : ExitCode::limit_missed;
}

std::vector<results::PathLink> links_of(const results::Result& result) {
    if (!result.slot || (result.device && !result.device->crosses_pcie)) {
        return {};
    }
    auto links = result.slot->links;
    if (const auto& own = result.slot->link; links.empty()) {
        links.push_back({"GPU", own.address.value_or(""), own.load, own.best, own.card_max});
    }
    return links;
}

std::span<const results::PciDevice> pci_path_of(const results::Result& result) {
    return result.slot ? std::span(result.slot->path) : std::span<const results::PciDevice>();
}

results::LinkState ceiling_of(const results::Result& result) {
    if (links_of(result).empty() || result.slot->attachment == results::Attachment::thunderbolt) {
        return {};
    }
    results::LinkState ceiling;
    for (const auto& link : {result.slot->link.narrowest, result.slot->link.load, result.slot->link.best}) {
        ceiling = link.gb_per_s() && !ceiling.is_slower_than(link) ? link : ceiling;
    }
    return ceiling;
}

results::LinkState healthy_ceiling_of(const results::Result& result) {
    results::LinkState ceiling;
    for (const auto& link : links_of(result)) {
        const auto best = link.best.gb_per_s() ? link.best : link.load;
        ceiling = best.gb_per_s() && !ceiling.is_slower_than(best) ? best : ceiling;
    }
    return ceiling_of(result).gb_per_s() ? ceiling : results::LinkState{};
}

std::optional<results::PathLink> degraded_link(const results::Result& result) {
    std::optional<results::PathLink> worst;
    for (const auto& link : links_of(result)) {
        if (link.load.is_slower_than(link.best) && (!worst || !worst->load.is_slower_than(link.load))) {
            worst = link;
        }
    }
    return worst;
}

}  // namespace slotbench::analysis
