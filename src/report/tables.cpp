#include "slotbench/report/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "slotbench/analysis/faults.hpp"
#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

constexpr std::size_t most_rows_in_full = 6;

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

bool is_main(const analysis::Figure& figure) {
    return !figure.spec().at_a_glance.empty();
}

/// The cell of an overview: the last such figure, since loopback comes first among paths.
std::string overview_cell(const analysis::Pool& pool, std::string_view benchmark, Table& table) {
    std::string cell;
    for (const auto* figure : figures_shown(pool)) {
        if (figure->key.name == benchmark && (cell.empty() || figure->doubt == nullptr)) {
            const bool is_derived = !figure->point.derived.empty() && !figure->point.range;
            cell = figure_text(*figure) + (is_derived ? "*" : "") + doubt_mark(*figure);
            if (is_derived) {
                add_once(table.notes, "* Derived from other published figures.");
            }
        }
    }
    return cell;
}

/// Faults, and then the widest loss, so that a list that is cut keeps what matters.
double concern_of(const analysis::Group& group) {
    double worst = 0;
    for (const auto& comparison : group.comparisons) {
        for (const auto& difference : comparison.differences) {
            worst = std::max(worst, difference.significant ? difference.worse_by() : 0);
        }
    }
    return std::ranges::any_of(group.pools, analysis::has_fault) ? std::numeric_limits<double>::infinity() : worst;
}

}  // namespace

Table difference_table(const analysis::Comparison& comparison, bool brief) {
    Table table{comparison_heading(comparison),
                {"benchmark", comparison.baseline_label, comparison.other_label, "difference", "ratio", "verdict"},
                {Align::left, Align::right, Align::right, Align::right, Align::right}};
    for (const auto& difference : comparison.differences) {
        if (brief && comparison.differences.size() > most_rows_in_full && !is_main(*difference.other) &&
            (!difference.significant || difference.other->spec().counts_cache_hits)) {
            continue;
        }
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

Table headline_table(const analysis::Pool& pool, bool brief) {
    Table table{pool.runs.size() > 1 ? fmt::format("{} ({} runs)", pool.label, pool.runs.size()) : pool.label,
                {"benchmark", "headline", "meaning"},
                {Align::left, Align::right}};
    std::set<analysis::BenchmarkKey> listed;
    for (const auto* figure : figures_shown(pool)) {
        listed.insert(figure->key);
        if (brief && pool.figures.size() > most_rows_in_full && !is_main(*figure) && figure->doubt == nullptr) {
            continue;
        }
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
                           std::back_inserter(tables), [](const auto& each) { return difference_table(each); });
    if (tables.empty()) {
        tables.push_back(headline_table(group.pools.front()));
    }
    return tables;
}

std::vector<const analysis::Group*> by_concern(std::span<const analysis::Group> groups) {
    std::multimap<double, const analysis::Group*, std::greater<>> ranked;
    for (const auto& group : groups) {
        ranked.emplace(groups.size() > most_groups_unranked ? concern_of(group) : 0, &group);
    }
    std::vector<const analysis::Group*> sorted;
    std::ranges::transform(ranked, std::back_inserter(sorted), [](const auto& each) { return each.second; });
    return sorted;
}

Table overview_table(std::span<const analysis::Group> groups) {
    Table table{"", {"board", "slot", "link", "latency", "change", "upload", "TCP"}, std::vector(7, Align::right)};
    std::fill_n(table.alignment.begin(), 3, Align::left);
    for (const auto* group : by_concern(groups)) {
        std::map<const analysis::Pool*, std::string> changes;
        for (const auto& comparison : group->comparisons) {
            if (const auto* latency = comparison.find(analysis::main_benchmark)) {
                changes[comparison.other] = change_or_verdict(*latency);
            }
        }
        for (const auto& pool : group->pools) {
            const auto link = analysis::ceiling_of(pool.result());
            const bool names_board = &pool == &group->pools.front() && groups.size() > 1;
            table.rows.push_back({names_board ? group->title : "", pool.result().device ? pool.label : "",
                                  link.gb_per_s() && !pool.runs.front()->is_unmeasured() ? format_link(link) : "",
                                  overview_cell(pool, analysis::main_benchmark, table), changes[&pool],
                                  overview_cell(pool, "upload-dma", table), overview_cell(pool, "net-stream", table)});
            table.rows.back().push_back(source_mark(pool.result()));
            if (analysis::is_before_repair(pool)) {
                table.rows.back()[1] += ", before repair";
            }
        }
    }
    table.heading.emplace_back("source");
    // A mark that every row has is said once.
    const auto mark = table.rows.front().back();
    if (!mark.empty() && std::ranges::all_of(table.rows, [&](const Row& row) { return row.back() == mark; })) {
        table.notes.insert(table.notes.begin(), "All of these are marked: " + mark + ".");
        std::ranges::for_each(table.rows, [](Row& row) { row.back().clear(); });
    }
    table.drop_empty_columns();
    return table;
}

void Table::drop_empty_columns() {
    alignment.resize(heading.size());
    for (auto column = std::ssize(heading) - 1; column >= 0; --column) {
        if (std::ranges::all_of(rows, [&](const Row& row) { return row[column].empty(); })) {
            std::ranges::for_each(rows, [&](Row& row) { row.erase(row.begin() + column); });
            heading.erase(heading.begin() + column);
            alignment.erase(alignment.begin() + column);
        }
    }
}

std::vector<std::string> citations_of(const analysis::Study& study, bool in_full) {
    std::vector<std::string> lines;
    for (const auto& group : study) {
        for (const auto& pool : group.pools) {
            if (const auto& citation = pool.result().citation) {
                add_once(lines, in_full ? citation_text(*citation) : citation->author);
            }
        }
    }
    return in_full || lines.empty() ? lines : Row{fmt::format("Published figures: {}.", fmt::join(lines, "; "))};
}

}  // namespace slotbench::report
