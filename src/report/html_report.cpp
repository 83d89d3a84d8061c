#include <fmt/format.h>

#include <algorithm>

#include "answers.hpp"
#include "report/html_parts.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/screens.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

constexpr std::size_t groups_shown_of_many = 3;
constexpr std::size_t most_tables_of_group = 8;
constexpr std::size_t most_pools_overlaid = 10;

std::string advice_markup(const analysis::Group& group) {
    const auto& result = group.pools.front().result();
    auto advice = "There is nothing to compare yet. " + next_step(result);
    std::erase(advice, '`');
    return group.comparisons.empty() && !result.citation ? html_element("p", "advice", advice) : "";
}

std::string tables_markup(const analysis::Group& group, bool fold_facts) {
    std::string markup;
    for (const auto& table : main_tables(group, most_tables_of_group)) {
        markup += html_table(table);
    }
    const bool has_headlines = group.comparisons.empty() || group.pools.front().result().citation;
    for (std::size_t i = 0; !has_headlines && i < std::min(group.pools.size(), most_tables_of_group); ++i) {
        auto table = headline_table(group.pools[i]);
        table.caption = "Headlines of " + table.caption;
        markup += html_folded_table(std::move(table));
    }
    return markup + (fold_facts ? html_folded_table(facts_table(group)) : html_table(facts_table(group)));
}

/// What the slots cost. One bar alone says nothing, so a lone slot leads with its first curve.
Chart take_lead_chart(std::vector<Chart>& charts) {
    if (charts.empty()) {
        return {};
    }
    const auto* bars = std::get_if<BarPlot>(&charts.front().plot);
    const bool is_one_bar = bars != nullptr && bars->bars.size() == 1 && bars->bars.front().parts.size() == 1;
    const auto curve = std::ranges::find(charts, Prominence::main, &Chart::prominence);
    const auto place = is_one_bar && curve != charts.end() ? curve : charts.begin();
    auto lead = std::move(*place);
    charts.erase(place);
    return lead;
}

void add_group_sections(const analysis::Study& study, bool with_charts, const Look& look, Page& page) {
    auto shown = by_concern(study);
    shown.resize(shown.size() > most_groups_unranked ? groups_shown_of_many : shown.size());
    for (const auto* group : shown) {
        page.sections.emplace_back(group_heading(*group),
                                   html_findings(group_findings(*group, look.published)) +
                                       (with_charts ? html_charts(charts_of({group, 1}, look)) : "") +
                                       tables_markup(*group, true));
    }
}

}  // namespace

std::string html_report(const analysis::Records& records, const analysis::Study& study, const Look& look) {
    const auto& runs = records.runs;
    if (const auto survey = analysis::survey_of(runs, records.checks, records.unreadable);
        study.size() > 1 && survey.judged_gpus > 0 &&
        (survey.machines >= analysis::least_peers || records.checks.size() > 1) && !look.keeps_order) {
        return html_page(fleet_page(survey, study, look), look);
    }
    const bool has_gpu = std::ranges::any_of(runs, [](const auto& run) { return run.result.device.has_value(); });
    Page page{.topic = fmt::format("{} · {}", has_gpu ? "PCIe slot report" : "Host-to-host report",
                                   counted(runs.size(), "run")),
              .title = study_heading(study),
              .answer = answer_of(study),
              .warnings = warnings_of(study),
              .credits = citations_of(study)};
    if (!page.warnings.empty() && page.warnings.front().severity == results::Severity::fault) {
        page.verdict = results::Verdict::fault;
    }
    std::size_t pools = 0;
    for (const auto& group : study) {
        pools += group.pools.size();
    }
    const bool overlaid = study.size() == 1 || pools <= most_pools_overlaid;
    auto charts = overlaid ? charts_of(study, look) : std::vector{slots_chart(study, look), second_chip_chart(study)};
    std::erase_if(charts, std::mem_fn(&Chart::empty));
    page.lead_markup = html_chart(take_lead_chart(charts), ChartWidth::full);
    if (study.size() == 1) {
        const auto& group = study.front();
        page.sections = {{"Findings", html_findings(group_findings(group, look.published)) + advice_markup(group)},
                         {"Charts", html_charts(charts)},
                         {"Tables", tables_markup(group, false)}};
    } else {
        const auto boards = boards_table(study, std::string(analysis::main_benchmark), false);
        page.sections = {{"Boards by slots", boards.rows.empty() ? "" : html_table(boards)},
                         {"Charts", html_charts(charts)}};
        add_group_sections(study, !overlaid, look, page);
    }
    const auto is_cut = [](const auto& group) { return group.comparisons.size() > most_tables_of_group; };
    if (study.size() > most_groups_unranked || std::ranges::any_of(study, is_cut)) {
        auto table = overview_table(study);
        table.caption = counted(table.rows.size(), "slot") + " on " + counted(study.size(), "machine");
        page.sections.emplace_back(
            "All results",
            html_element("p", "note", "Not all are shown above. For the charts of one, report on its files alone.") +
                html_folded_table(std::move(table)));
    }
    return html_page(page, look);
}

}  // namespace slotbench::report
