#include "slotbench/report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

void add_line_once(std::vector<std::string>& lines, const std::string& line) {
    constexpr std::size_t most_lines = 40;
    if (lines.size() < most_lines && std::ranges::find(lines, line) == lines.end()) {
        lines.push_back(line);
    }
}

/// The figure's text, starred where a note says how it was derived.
std::string annotated(std::string text, const analysis::Figure& figure, Table& table) {
    if (is_cache_hit_rate(figure.key.name)) {
        add_line_once(table.notes,
                      "Cache hits are reads that the GPU's own cache answers: that rate is not link speed.");
    }
    if (figure.point.derived.empty() || figure.point.range) {
        return text;
    }
    add_line_once(table.notes, fmt::format("* {} is derived: {}.", text, figure.point.derived));
    return text + "*";
}

/// A warning, and the benchmarks that gave one with its code.
struct SharedWarning {
    std::string message;
    std::vector<std::string> benchmarks;

    [[nodiscard]] std::string text(const std::string& label) const {
        const auto likewise = std::span(benchmarks).subspan(1);
        return fmt::format("{}{}{}: {}", label, benchmarks.front().empty() ? "" : ", ", benchmarks.front(), message) +
               (likewise.empty() ? "" : fmt::format(" Likewise {}.", fmt::join(likewise, ", ")));
    }
};

/// What the runs themselves warned of. A busy machine makes every benchmark say the same, so each code is told once.
void add_run_warnings(const analysis::Pool& pool, Table& table) {
    std::map<std::string, SharedWarning> by_code;
    const auto add = [&](const std::string& benchmark, const std::vector<results::Warning>& warnings) {
        for (const auto& [code, message, severity] : warnings) {
            if (!message.empty()) {
                const auto key =
                    (benchmark.empty() ? "" : "~") + (code.empty() ? message : code);  // the run's own first
                add_line_once(by_code.try_emplace(key, SharedWarning{message}).first->second.benchmarks, benchmark);
            }
        }
    };
    for (const auto* run : pool.runs) {
        add("", run->result.warnings);
        for (const auto& entry : run->result.benchmarks) {
            const auto name = analysis::key_text({entry.name, entry.path, entry.direction});
            add(name, entry.warnings);
            if (entry.status == results::Status::failed) {
                results::Warning failure;
                failure.message = "failed: " + entry.reason + ".";
                add(name, {failure});
            }
        }
    }
    for (const auto& [code, warning] : by_code) {
        add_line_once(table.warnings, warning.text(pool.label));
    }
}

const analysis::Figure* main_figure(const analysis::Pool& pool) {
    const auto* figure = pool.find(analysis::main_benchmark);
    return figure != nullptr || pool.figures.empty() ? figure : &pool.figures.front();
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
        if (difference.significant() == true && !difference.announced) {
            add_line_once(table.notes,
                          "Borderline: outside its own interval, as one of so many benchmarks may be by chance. Three "
                          "runs a side would settle it.");
        }
    }
    if (std::ranges::any_of(comparison.differences, [](const auto& each) { return each.half_width.has_value(); })) {
        table.notes.insert(table.notes.begin(), "± is a 95 % interval that allows for the spread from run to run.");
    }
    if (comparison.differences.empty()) {
        table.warnings.emplace_back("These results have no measured benchmark in common.");
    }
    for (const auto& warning : comparison.warnings) {
        table.warnings.push_back(warning.message);
    }
    add_run_warnings(*comparison.baseline, table);
    add_run_warnings(*comparison.other, table);
    return table;
}

Table headline_table(const analysis::Pool& pool) {
    Table table{pool.runs.size() > 1 ? fmt::format("{} ({} runs)", pool.label, pool.runs.size()) : pool.label,
                {"benchmark", "headline", "meaning"},
                {Align::left, Align::right}};
    std::set<analysis::BenchmarkKey> listed;
    for (const auto& figure : pool.figures) {
        listed.insert(figure.key);
        table.rows.push_back({benchmark_label(figure.key),
                              annotated(format_point(figure.point, figure.unit()), figure, table),
                              figure.entry().headline_meaning});
    }
    for (const auto& entry : pool.runs.back()->result.benchmarks) {
        if (const analysis::BenchmarkKey key{entry.name, entry.path, entry.direction}; listed.insert(key).second) {
            const bool has_status = entry.status != results::Status::measured;
            table.rows.push_back(
                {analysis::key_text(key), std::string(has_status ? name_of(entry.status) : "no value"), entry.reason});
        }
    }
    add_run_warnings(pool, table);
    return table;
}

std::vector<Table> main_tables(const analysis::Group& group, std::size_t most) {
    std::vector<Table> tables;
    std::ranges::transform(std::span(group.comparisons).first(std::min(most, group.comparisons.size())),
                           std::back_inserter(tables), difference_table);
    if (tables.empty()) {
        tables.push_back(headline_table(group.pools.front()));
    }
    for (const auto& warning : group.warnings) {
        tables.front().warnings.push_back(warning.message);
    }
    return tables;
}

Table overview_table(std::span<const analysis::Group* const> groups) {
    Table table{"",
                {"machine", "slot", "runs", "benchmark", "headline", "difference", "verdict"},
                {Align::left, Align::left, Align::right, Align::left, Align::right, Align::right}};
    for (const auto* group : groups) {
        std::map<const analysis::Figure*, const analysis::Difference*> differences;
        for (const auto& comparison : group->comparisons) {
            for (const auto& difference : comparison.differences) {
                differences.emplace(difference.other, &difference);
            }
        }
        for (const auto& pool : group->pools) {
            auto& row =
                table.rows.emplace_back(Row{group_heading(*group), pool.label, std::to_string(pool.runs.size())});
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
                add_line_once(lines, citation_text(*citation));
            }
        }
    }
    return lines;
}

}  // namespace slotbench::report
