#include <fmt/format.h>

#include <algorithm>

#include "report/assets.hpp"
#include "report/escaping.hpp"
#include "report/html_parts.hpp"
#include "slotbench/analysis/outliers.hpp"
#include "slotbench/base/version.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

// These keep the page small enough to open at once, however many files there are.
constexpr std::size_t most_groups_in_full = 12;
constexpr std::size_t groups_shown_of_many = 3;
constexpr std::size_t most_tables_of_group = 8;
constexpr std::size_t most_rows_in_list = 2000;

std::string html_section(std::string_view heading, const std::string& markup) {
    return markup.empty() ? "" : html_wrapper("section", "", html_element("h2", "", heading) + markup);
}

Table shortened(Table table) {
    if (table.rows.size() > most_rows_in_list) {
        table.notes.push_back(fmt::format("These are the first {} of {} rows; `slotbench compare` prints them all.",
                                          most_rows_in_list, table.rows.size()));
        table.rows.resize(most_rows_in_list);
    }
    return table;
}

std::string advice_markup(const analysis::Group& group) {
    const auto& result = group.pools.front().result();
    auto advice = "There is nothing to compare yet. " + next_step(result);
    std::erase(advice, '`');
    return group.comparisons.empty() && !result.citation ? html_element("p", "advice", advice) : "";
}

std::string findings_list(std::span<const Finding> findings) {
    std::string items;
    for (const auto& finding : findings) {
        items += html_finding(finding, "");
    }
    return html_wrapper("ul", "findings", items);
}

/// The answers, their picture, and then the rest.
std::string findings_of_one(const analysis::Group& group, const std::string& picture) {
    auto findings = group_findings(group);
    const auto caveats = html_warnings(warnings_of(group));
    if (findings.empty() && !group.comparisons.empty() && caveats.empty()) {
        findings.push_back(
            {"", "No difference stands out from the noise.", "The tables give each figure and its interval."});
    }
    std::string leads;
    auto rest = findings.begin();
    for (; rest != findings.end() && (leads.empty() || rest->code == "slot_cost"); ++rest) {
        leads += html_finding(*rest, "card lead");
    }
    return caveats + html_wrapper("ul", "leads", leads) + picture + findings_list({rest, findings.end()}) +
           advice_markup(group);
}

std::string findings_of_several(const std::vector<const analysis::Group*>& groups) {
    std::string items;
    for (const auto* group : groups) {
        if (auto findings = group_findings(*group); !findings.empty()) {
            items += html_finding(findings.front(), "card", group_heading(*group));
        }
    }
    return html_wrapper("ul", "leads", items);
}

std::string outliers_markup(std::span<const analysis::Run> runs) {
    const auto survey = analysis::survey_of(runs);
    return survey.judged_gpus == 0 ? "" : html_table(shortened(outlier_table(survey)));
}

std::string charts_markup(const analysis::Group& group) {
    const auto charts = charts_of({&group, 1});
    std::string markup;
    std::string small;
    for (const auto prominence : {Prominence::main, Prominence::diagram, Prominence::detail}) {
        auto left = std::ranges::count(charts, prominence, &Chart::prominence);
        const bool is_odd = left % 2 == 1;
        for (const auto& chart : charts) {
            if (chart.prominence == prominence && prominence == Prominence::detail) {
                small += html_chart(chart, ChartWidth::third);
            } else if (chart.prominence == prominence) {
                markup += html_chart(chart, --left == 0 && is_odd ? ChartWidth::full : ChartWidth::half);
            }
        }
    }
    return html_wrapper("div", "figures", markup) + html_wrapper("div", "figures thirds", small);
}

std::string tables_markup(const analysis::Group& group, bool fold_facts) {
    std::string markup;
    for (auto& table : main_tables(group, most_tables_of_group)) {
        markup += html_table(shortened(std::move(table)));
    }
    const bool has_headlines = group.comparisons.empty() || group.pools.front().result().citation;
    for (std::size_t i = 0; !has_headlines && i < std::min(group.pools.size(), most_tables_of_group); ++i) {
        auto table = shortened(headline_table(group.pools[i]));
        table.caption = "Headlines of " + table.caption;
        markup += html_folded_table(std::move(table));
    }
    return markup + (fold_facts ? html_folded_table(facts_table(group)) : html_table(facts_table(group)));
}

std::string group_section(const analysis::Group& group) {
    const auto findings = group_findings(group);
    const auto further = std::span(findings).subspan(findings.empty() ? 0 : 1);
    return html_section(group_heading(group), html_warnings(warnings_of(group)) + findings_list(further) +
                                                  charts_markup(group) + tables_markup(group, true));
}

std::string page_footer(const analysis::Study& study) {
    auto lines = citations_of(study);
    lines.push_back("Report by slotbench " + version() + ". Point at a chart, or tap it, for the values.");
    std::string markup;
    for (const auto& line : lines) {
        markup += html_element("p", "", line);
    }
    return html_wrapper("footer", "", markup);
}

/// All of a few groups; of many, those in which a slot is furthest behind its baseline.
std::vector<const analysis::Group*> groups_to_show(const analysis::Study& study) {
    std::vector<const analysis::Group*> groups;
    std::ranges::transform(study, std::back_inserter(groups), [](const auto& group) { return &group; });
    if (groups.size() > most_groups_in_full) {
        std::ranges::stable_sort(groups, std::greater(), [](const analysis::Group* group) {
            double worst = 0;
            for (const auto& comparison : group->comparisons) {
                for (const auto& difference : comparison.differences) {
                    worst = std::max(worst, difference.significant ? difference.worse_by() : 0);
                }
            }
            return worst;
        });
        groups.resize(groups_shown_of_many);
    }
    return groups;
}

std::string page_body(std::span<const analysis::Run> runs, const analysis::Study& study) {
    const auto shown = groups_to_show(study);
    auto bars = standing_chart(study);
    bars = bars.empty() ? slots_chart(study) : bars;
    const auto picture = bars.empty() ? "" : html_chart(bars, ChartWidth::full);
    std::string markup;
    if (study.size() == 1) {
        markup = html_section("Findings", findings_of_one(study.front(), picture)) +
                 html_section("Charts", charts_markup(study.front())) +
                 html_section("Tables", tables_markup(study.front(), false));
    } else {
        markup = html_section("Findings", outliers_markup(runs) + findings_of_several(shown) + picture);
        for (const auto* group : shown) {
            markup += group_section(*group);
        }
    }
    const auto is_cut = [](const auto* group) { return group->comparisons.size() > most_tables_of_group; };
    if (shown.size() < study.size() || std::ranges::any_of(shown, is_cut)) {
        auto table = overview_table(study);
        table.caption = counted(table.rows.size(), "slot") + " on " + counted(study.size(), "machine");
        markup += html_section(
            "All results",
            html_element("p", "note", "Not all are shown above. For the charts of one, report on its files alone.") +
                html_folded_table(shortened(std::move(table))));
    }
    return markup;
}

}  // namespace

std::string html_report(std::span<const analysis::Run> runs, const analysis::Study& study) {
    const bool has_gpu =
        std::ranges::any_of(runs, [](const analysis::Run& run) { return run.result.device.has_value(); });
    const auto* topic = has_gpu ? "PCIe slot report" : "Host-to-host report";
    const auto title = study.size() == 1 ? group_heading(study.front()) : counted(study.size(), "system") + " compared";
    const auto header =
        html_element("p", "subject", fmt::format("{} · {}", topic, counted(runs.size(), "result file"))) +
        html_element("h1", "", title);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{} - slotbench</title>
<style>
{}{}</style>
</head>
<body>
{}{}{}<script>
{}</script>
</body>
</html>
)",
                       escape_markup(title), page_css, chart_css, html_wrapper("header", "", header),
                       html_wrapper("main", "", page_body(runs, study)), page_footer(study), page_script);
}

}  // namespace slotbench::report
