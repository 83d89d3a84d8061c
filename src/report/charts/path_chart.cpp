#include <algorithm>

#include "../wording.hpp"
#include "report/charts/charts.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::report {
namespace {

/// The recorded route, or else what the attachment and the counts of hops tell.
std::vector<std::string> hop_names(const results::Slot& slot) {
    using results::Attachment;
    constexpr std::uint32_t most_hops = 8;
    if (!slot.route.empty()) {
        return slot.route;
    }
    std::vector<std::string> names{"CPU"};
    names.insert(names.end(), std::min(slot.chipset_hops.value_or(0), most_hops), "chipset");
    const bool counted_in_hops = (slot.attachment == Attachment::chipset && slot.chipset_hops > 0U) ||
                                 (slot.attachment == Attachment::pcie_switch && slot.switch_hops > 0U);
    if (!counted_in_hops && slot.attachment != Attachment::cpu && slot.attachment != Attachment::integrated) {
        names.emplace_back(name_of(slot.attachment));
    }
    names.insert(names.end(), std::min(slot.switch_hops.value_or(0), most_hops), "switch");
    names.emplace_back("GPU");
    return names;
}

RouteLink route_link(const results::LinkState& load, const results::LinkState& best) {
    return {load.gb_per_s() ? format_link(load) : "", static_cast<double>(load.width.value_or(0)),
            load.is_slower_than(best)};
}

/// Older files record only the slot's own link, which is the last.
std::vector<RouteLink> route_links(const results::Slot& slot, std::size_t count) {
    std::vector<RouteLink> links(std::max<std::size_t>(count, 1));
    links.back() = route_link(slot.link.load, slot.link.best);
    for (std::size_t i = 0; slot.links.size() == count && i < count; ++i) {
        links[i] = route_link(slot.links[i].load, slot.links[i].best);
    }
    return links;
}

Route route_of(const analysis::Pool& pool, const std::string& label, const results::Slot& slot) {
    Route route{.label = marked(label, pool.result()), .hops = hop_names(slot)};
    route.links = route_links(slot, route.hops.size() - 1);
    if (const auto link = analysis::ceiling_of(pool.result()); link.gb_per_s()) {
        route.remark = format_link(link);
    }
    if (const auto* latency = pool.find(analysis::main_benchmark)) {
        route.remark += (route.remark.empty() ? "" : ", ") + sourced_text(*latency);
    }
    for (const auto& function : slot.path) {
        // The path ends at the GPU, which must appear under the name that --rename gave it.
        const bool is_gpu = &function == &slot.path.back();
        route.tip += (route.tip.empty() ? "" : " > ") + function.address + " " +
                     (is_gpu ? analysis::gpu_model(pool.result()) : function.name.value_or(function.id));
    }
    return route;
}

}  // namespace

Chart path_chart(Groups groups) {
    constexpr std::size_t most_routes = 16;
    Chart chart{"path", "The path to the GPU",
                "Each read of host memory goes there and back. A link is as thick as it has lanes, and red if it ran "
                "below what both its ends allow.",
                Prominence::diagram};
    auto& routes = chart.plot.emplace<std::vector<Route>>();
    for (const auto& group : groups) {
        for (const auto& pool : group.pools) {
            const auto& result = pool.result();
            const bool has_path =
                result.device && (result.device->crosses_pcie || result.source == results::Source::simulated);
            if (has_path && result.slot && routes.size() < most_routes) {
                routes.push_back(route_of(pool, chart_label(groups, group, pool), *result.slot));
                chart.credit(pool, analysis::main_benchmark);
            }
        }
    }
    return chart;
}

}  // namespace slotbench::report
