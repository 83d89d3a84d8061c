#include "report/charts/charts.hpp"

#include <algorithm>
#include <map>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

std::vector<std::string> benchmark_names(Groups groups) {
    constexpr std::size_t most_names = 40;
    std::vector<std::string> names;
    traces_of(groups, [&](const analysis::Figure& figure) {
        if (names.size() < most_names) {
            add_once(names, figure.key.name);
        }
        return false;
    });
    std::ranges::stable_sort(names, {}, [](const std::string& name) { return results::spec_of(name).page_order; });
    return names;
}

}  // namespace

void Chart::credit(const analysis::Pool& pool) {
    constexpr std::size_t most_credits = 8;
    if (const auto& citation = pool.result().citation; citation && credits.size() < most_credits) {
        const auto gpu = analysis::gpu_model(pool.result());
        add_once(credits, citation_text(*citation) + (gpu.empty() ? "" : " (" + gpu + ")"));
    }
}

Drawing Chart::drawn(double width) const {
    return std::visit([&](const auto& each) { return draw(each, width); }, plot);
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
    std::map<std::pair<const analysis::Pool*, std::string>, std::size_t> styles;
    for (const auto& group : groups) {
        for (const auto& pool : group.pools) {
            for (const auto* figure : figures_shown(pool)) {
                const auto path = analysis::key_text({"", figure->key.path, figure->key.direction});
                const auto style = styles.try_emplace({&pool, path}, styles.size()).first->second;
                if (wanted(*figure) && (traces.empty() || figure->unit() == traces.front().figure->unit())) {
                    const std::string label(trim(chart_label(groups, group, pool) + path));
                    traces.push_back({&pool, figure, marked(label, pool.result()) + doubt_mark(*figure), style});
                }
            }
        }
    }
    return traces;
}

std::vector<Chart> charts_of(Groups groups) {
    std::vector<Chart> charts{slots_chart(groups), standing_chart(groups)};
    for (const auto& name : benchmark_names(groups)) {
        const auto traces = traces_of(groups, [&](const auto& figure) { return figure.key.name == name; });
        auto curves = curve_chart(traces);
        charts.push_back(curves.empty() ? headline_chart(traces) : std::move(curves));
    }
    using enum results::Family;
    for (const auto& [family, name] : {std::pair(upload, "upload"), {download, "download"}, {net, "net"}}) {
        charts.push_back(cpu_time_chart(groups, family, name));
    }
    charts.insert(charts.end(), {probes_chart(groups), path_chart(groups)});
    std::erase_if(charts, std::mem_fn(&Chart::empty));
    return charts;
}

}  // namespace slotbench::report
