#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "report/escaping.hpp"
#include "report/html_parts.hpp"
#include "slotbench/report/fleet_screens.hpp"
#include "slotbench/report/numbers.hpp"

namespace slotbench::report {
namespace {

using analysis::Health;

/// Each state has a sign as well as a colour.
std::string_view sign_of(Health health) {
    return health == Health::ok        ? "·"
           : health == Health::fault   ? "×"
           : health == Health::missing ? "–"
           : health == Health::warning ? "!"
                                       : "?";
}

bool is_simulated(const analysis::Group& group) {
    return group.pools.front().result().source == results::Source::simulated;
}

std::string health_grid(const analysis::Survey& survey) {
    std::string machines;
    for (auto gpu = survey.gpus.begin(); gpu != survey.gpus.end();) {
        const auto& machine = gpu->machine;
        auto row = html_element("b", "", machine);
        for (; gpu != survey.gpus.end() && gpu->machine == machine; ++gpu) {
            const auto tip =
                fmt::format("{} {}: {}. {}", machine, gpu->address, health_name(gpu->health), cause_text(*gpu));
            row += fmt::format(R"(<span class="gpu tip {}" data-tip="{}">{}</span>)", health_name(gpu->health),
                               escape_markup(tip), sign_of(gpu->health));
        }
        machines += html_wrapper("li", "", row);
    }
    return html_wrapper(
        "div", "card",
        html_element("h3", "", "Machines by GPUs") +
            html_element(
                "p", "note",
                "A square for each GPU, by PCI address: × fault, – missing, ! warning, ? stale or not judged.") +
            html_wrapper("ul", "machines", machines));
}

}  // namespace

Page fleet_page(const analysis::Survey& survey, const analysis::Study& study, const Look& look) {
    auto others = outlier_table(survey);
    const auto troubled = survey.troubled();
    Table drain{"To drain", others.heading};
    const auto to_drain =
        std::ranges::count_if(troubled, [](const auto* gpu) { return gpu->health >= Health::missing; });
    drain.rows.assign(others.rows.begin(), others.rows.begin() + to_drain);
    others.rows.erase(others.rows.begin(), others.rows.begin() + to_drain);
    Page page{.topic = std::exchange(others.caption, ""),
              .title = "Fleet of " + counted(survey.machines, "machine") +
                       (std::ranges::any_of(study, is_simulated) ? " (simulated)" : ""),
              .answer = std::exchange(others.notes, {}).front(),
              .verdict = !survey.passes()   ? results::Verdict::fault
                         : troubled.empty() ? results::Verdict::ok
                                            : results::Verdict::warning,
              .lead_markup = health_grid(survey) + (drain.rows.empty() ? "" : html_table(drain))};
    for (const auto& [file, problem] : survey.unreadable) {
        others.notes.push_back(
            fmt::format("Could not read {}: {}.", file.substr(file.find_last_of("/\\") + 1), problem));
    }
    std::vector<Chart> by_date;
    for (const auto& name : look.benchmark.empty() ? Row{"upload-dma", "gpu-host-latency"} : Row{look.benchmark}) {
        if (auto chart = history_chart(study, name); !chart.empty()) {
            by_date.push_back(std::move(chart));
            by_date.back().prominence = Prominence::main;
        }
    }
    auto all = overview_table(study);
    all.caption = counted(all.rows.size(), "slot") + " on " + counted(survey.machines, "machine");
    page.sections = {
        {"Worth a look", html_table(others)},
        {"By date", html_charts(by_date)},
        {"All results", html_element("p", "note", "For the charts of one machine, report on its files alone.") +
                            html_folded_table(std::move(all))}};
    return page;
}

}  // namespace slotbench::report
