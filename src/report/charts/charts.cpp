#include "report/charts/charts.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "../wording.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/text_table.hpp"

namespace slotbench::report {
namespace {

std::vector<std::string> benchmark_names(Groups groups) {
    constexpr std::size_t most_names = 40;
    std::vector<std::string> names;
    for (const auto& group : groups) {
        for (const auto& pool : group.pools) {
            for (const auto* figure : figures_shown(pool)) {
                if (names.size() < most_names) {
                    add_once(names, figure->key.name);
                }
            }
        }
    }
    std::ranges::stable_sort(names, {}, [](const std::string& name) { return results::spec_of(name).page_order; });
    return names;
}

/// A kind of slot has one colour in every report, unless another slot of the board has taken it.
std::size_t colour_of(const results::Result& result, std::set<std::size_t>& taken) {
    using enum results::Attachment;
    const auto attachment = result.slot ? result.slot->attachment : unknown;
    std::size_t colour = attachment == chipset       ? (result.slot->chipset_hops > 1U ? 3 : 1)
                         : attachment == pcie_switch ? 2
                         : attachment == thunderbolt ? 6
                                                     : 0;
    for (const std::size_t spare : {5, 2, 4, 6, 3, 1, 0}) {
        colour = taken.contains(colour) ? spare : colour;
    }
    taken.insert(colour);
    return colour;
}

void apply_look(const Look& look, CurvePlot& plot) {
    constexpr std::string_view log_scale = ", log scale";
    if (const auto place = plot.y_title.find(log_scale); look.linear && place != std::string::npos) {
        plot.y_scale = Scale::linear;
        plot.y_title.erase(place, log_scale.size());
    }
    for (auto& series : plot.series) {
        for (auto& point : series.points) {
            point.interval = look.bands ? point.interval : std::nullopt;
        }
    }
}

}  // namespace

void Chart::credit(const analysis::Pool& pool, std::string_view benchmark) {
    add_once(benchmarks, std::string(benchmark));
    constexpr std::size_t most_credits = 8;
    if (const auto& citation = pool.result().citation; citation && credits.size() < most_credits) {
        const auto gpu = analysis::gpu_model(pool.result());
        add_once(credits, citation_text(*citation) + (gpu.empty() ? "" : " (" + gpu + ")"));
    }
}

Drawing Chart::drawn(double width, double extra_height) const {
    return std::visit([&](const auto& each) { return draw(each, width, extra_height); }, plot);
}

bool Chart::empty() const {
    return std::visit([](const auto& each) { return each.empty(); }, plot);
}

std::string chart_label(Groups groups, const analysis::Group& group, const analysis::Pool& pool) {
    const bool needs_label = pool.result().device || group.pools.size() > 1;
    return (groups.size() > 1 ? group.title + (needs_label ? ": " : "") : "") + (needs_label ? pool.label : "");
}

std::vector<Trace> traces_of(Groups groups, const std::function<bool(const analysis::Figure&)>& wanted) {
    std::vector<Trace> traces;
    for (const auto& group : groups) {
        std::set<std::size_t> taken;
        std::map<std::pair<const analysis::Pool*, std::string>, std::pair<std::size_t, std::size_t>> styles;
        for (const auto& pool : group.pools) {
            for (const auto* figure : figures_shown(pool)) {
                const auto path = analysis::key_text({"", figure->key.path, figure->key.direction});
                const auto [place, is_new] = styles.try_emplace({&pool, path}, 0, styles.size());
                auto& [colour, dash] = place->second;
                if (is_new) {
                    colour = groups.size() > 1 && pool.result().device
                                 ? static_cast<std::size_t>(&group - groups.data()) % (series_styles - 1)
                                 : colour_of(pool.result(), taken);
                }
                if (wanted(*figure) && (traces.empty() || figure->unit() == traces.front().figure->unit())) {
                    const std::string label(trim(chart_label(groups, group, pool) + path));
                    traces.push_back({&pool, figure, marked(label, pool.result()) + doubt_mark(*figure), colour, dash});
                }
            }
        }
    }
    return traces;
}

std::vector<Chart> charts_of(Groups groups, const Look& look) {
    using enum results::Family;
    std::vector<Chart> charts{slots_chart(groups, look), standing_chart(groups, look),
                              transfers_chart(groups, upload, "upload", look),
                              transfers_chart(groups, download, "download", look)};
    auto next = 2;  // the transfers follow the main curves
    for (const auto& name : benchmark_names(groups)) {
        const auto traces = traces_of(groups, [&](const auto& figure) { return figure.key.name == name; });
        auto chart = curve_chart(traces, look);
        const auto place = chart.prominence == Prominence::main ? charts.begin() + next++ : charts.end();
        charts.insert(place, chart.empty() ? headline_chart(traces) : std::move(chart));
    }
    for (const auto& [family, name] : {std::pair(upload, "upload"), {download, "download"}, {net, "net"}}) {
        charts.push_back(cpu_time_chart(groups, family, name));
    }
    charts.insert(charts.end(),
                  {probe_rate_chart(groups), page_faults_chart(groups), history_chart(groups, look.benchmark),
                   second_chip_chart(groups), latency_pairs_chart(groups), probes_chart(groups), path_chart(groups)});
    std::erase_if(charts, std::mem_fn(&Chart::empty));
    for (auto& chart : charts) {
        if (auto* plot = std::get_if<CurvePlot>(&chart.plot)) {
            apply_look(look, *plot);
        } else if (auto* panels = std::get_if<std::vector<CurvePlot>>(&chart.plot)) {
            std::ranges::for_each(*panels, [&](CurvePlot& panel) { apply_look(look, panel); });
        }
    }
    return charts;
}

}  // namespace slotbench::report
