#include "slotbench/report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::report {
namespace {

/// The figure's text, starred where a note says how it was derived.
std::string annotated(std::string text, const analysis::Figure& figure, Table& table) {
    text += doubt_mark(figure);
    if (results::spec_of(figure.key.name).counts_cache_hits) {
        add_once(table.notes, "Cache hits are reads that the GPU's own cache answers: that rate is not link speed.");
    }
    if (figure.point.derived.empty() || figure.point.range) {
        return text;
    }
    add_once(table.notes, fmt::format("* {} is derived: {}.", text, figure.point.derived));
    return text + "*";
}

const analysis::Figure* main_figure(const analysis::Pool& pool) {
    const auto shown = figures_shown(pool);
    const auto main = std::ranges::find(shown, analysis::main_benchmark, [](auto* each) { return each->key.name; });
    return main != shown.end() ? *main : shown.empty() ? nullptr : shown.front();
}

}  // namespace

Table difference_table(const analysis::Comparison& comparison) {
    Table table{comparison_heading(comparison),
                {"benchmark", comparison.baseline_label, comparison.other_label, "difference", "ratio", "verdict"},
                {Align::left, Align::right, Align::right, Align::right, Align::right}};
    for (const auto& difference : comparison.differences) {
        auto key = (difference.baseline->published ? difference.other : difference.baseline)->key;
        key.path = comparison.contrast == analysis::Contrast::net_paths ? "" : key.path;
        table.rows.push_back({benchmark_label(key),
                              annotated(figure_text(*difference.baseline), *difference.baseline, table),
                              annotated(figure_text(*difference.other), *difference.other, table),
                              delta_text(difference), ratio_text(difference), verdict_text(difference)});
        if (difference.significant) {
            table.strong_rows.insert(table.rows.size() - 1);
        }
        if (difference.excludes_zero() == true && !difference.significant) {
            add_once(table.notes,
                     "Borderline: outside its own interval, as one of so many benchmarks may be by chance. Three "
                     "runs a side would settle it.");
        }
    }
    if (std::ranges::any_of(comparison.differences, [](const auto& each) { return each.half_width.has_value(); })) {
        table.notes.insert(table.notes.begin(), "± is a 95 % interval that allows for the spread from run to run.");
    }
    for (const auto* pool : {comparison.baseline, comparison.other}) {
        for (const auto& figure : pool->unreliable) {
            auto& row = table.rows.emplace_back(Row{benchmark_label(figure.key), "", "", "", "", "unreliable"});
            row[pool == comparison.baseline ? 1 : 2] = figure_text(figure);
        }
    }
    if (comparison.differences.empty()) {
        table.notes.emplace_back("These results have no measured benchmark in common.");
    }
    return table;
}

Table headline_table(const analysis::Pool& pool) {
    Table table{pool.runs.size() > 1 ? fmt::format("{} ({} runs)", pool.label, pool.runs.size()) : pool.label,
                {"benchmark", "headline", "meaning"},
                {Align::left, Align::right}};
    std::set<analysis::BenchmarkKey> listed;
    for (const auto* figure : figures_shown(pool)) {
        listed.insert(figure->key);
        table.rows.push_back({benchmark_label(figure->key),
                              annotated(format_point(figure->point, figure->unit()), *figure, table),
                              figure->entry().headline_meaning});
    }
    for (const auto& entry : pool.runs.back()->result.benchmarks) {
        if (const analysis::BenchmarkKey key{entry.name, entry.path, entry.direction}; listed.insert(key).second) {
            const bool has_status = entry.status != results::Status::measured;
            table.rows.push_back(
                {analysis::key_text(key), std::string(has_status ? name_of(entry.status) : "no value"), entry.reason});
        }
    }
    return table;
}

std::vector<Table> main_tables(const analysis::Group& group, std::size_t most) {
    std::vector<Table> tables;
    std::ranges::transform(std::span(group.comparisons).first(std::min(most, group.comparisons.size())),
                           std::back_inserter(tables), difference_table);
    if (tables.empty()) {
        tables.push_back(headline_table(group.pools.front()));
    }
    return tables;
}

Table overview_table(std::span<const analysis::Group> groups) {
    Table table{"",
                {"machine", "slot", "runs", "benchmark", "headline", "difference", "verdict"},
                {Align::left, Align::left, Align::right, Align::left, Align::right, Align::right}};
    for (const auto& group : groups) {
        std::map<const analysis::Figure*, const analysis::Difference*> differences;
        for (const auto& comparison : group.comparisons) {
            for (const auto& difference : comparison.differences) {
                differences.emplace(difference.other, &difference);
            }
        }
        for (const auto& pool : group.pools) {
            auto& row =
                table.rows.emplace_back(Row{group_heading(group), pool.label, std::to_string(pool.runs.size())});
            if (const auto* figure = main_figure(pool)) {
                row.insert(row.end(), {benchmark_label(figure->key), annotated(figure_text(*figure), *figure, table)});
                if (const auto found = differences.find(figure); found != differences.end()) {
                    row.insert(row.end(), {delta_text(*found->second), verdict_text(*found->second)});
                }
            }
            row.resize(table.heading.size());
        }
    }
    return table;
}

std::vector<std::string> citations_of(const analysis::Study& study) {
    std::vector<std::string> lines;
    for (const auto& group : study) {
        for (const auto& pool : group.pools) {
            if (const auto& citation = pool.result().citation) {
                add_once(lines, citation_text(*citation));
            }
        }
    }
    return lines;
}

}  // namespace slotbench::report
