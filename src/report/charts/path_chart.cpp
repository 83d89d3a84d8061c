#include <fmt/format.h>

#include <algorithm>

#include "report/charts/charts.hpp"
#include "slotbench/report/wording.hpp"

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

Route route_of(const Subject& subject, const results::Slot& slot) {
    Route route{marked(subject.label, subject.pool->result())};
    const auto& link = slot.link.load.gb_per_s() ? slot.link.load : slot.link.best;
    if (link.gb_per_s()) {
        route.remark = format_link(link);
    }
    if (const auto* latency = subject.pool->find(analysis::main_benchmark)) {
        route.remark += (route.remark.empty() ? "" : ", ") + figure_text(*latency) +
                        (latency->point.derived.empty() ? "" : " (derived)");
    }
    for (const auto& function : slot.path) {
        route.tip += (route.tip.empty() ? "" : " > ") + function.address + " " + function.name.value_or(function.id);
    }
    const auto names = hop_names(slot);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::size_t style = i == 0 ? 0 : i + 1 == names.size() ? series_styles - 1 : 1;
        route.hops.push_back({names[i], style});
    }
    return route;
}

}  // namespace

std::optional<Chart> path_chart(std::span<const Subject> subjects) {
    constexpr std::size_t most_routes = 16;
    Chart chart{"path", "The path to the GPU", "Each load from host memory goes there and back."};
    std::vector<Route> routes;
    for (const auto& subject : subjects) {
        const auto& result = subject.pool->result();
        const bool has_path =
            result.device && (result.device->crosses_pcie || result.source == results::Source::simulated);
        if (has_path && result.slot && routes.size() < most_routes) {
            routes.push_back(route_of(subject, *result.slot));
            chart.credit(*subject.pool);
        }
    }
    if (routes.empty()) {
        return std::nullopt;
    }
    chart.plot = std::move(routes);
    return chart;
}

}  // namespace slotbench::report
