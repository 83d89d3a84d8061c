#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "slotbench/analysis/outliers.hpp"
#include "slotbench/analysis/study.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/report/warnings.hpp"

namespace slotbench::report {

/// Plain text in rows, for any format to lay out and escape.
struct Table {
    std::string caption;
    Row heading;
    std::vector<Align> alignment;
    std::vector<Row> rows;
    std::set<std::size_t> strong_rows;  ///< those whose last cell stands out
    Warnings warnings;
    std::vector<std::string> notes;

    void drop_empty_columns();
    [[nodiscard]] bool aligns_right(std::size_t column) const {
        return column < alignment.size() && alignment[column] == Align::right;
    }
};

/// Baseline, other, difference, ratio and verdict for each benchmark. A brief table has the main ones, and those
/// that differ.
Table difference_table(const analysis::Comparison& comparison, bool brief = false);

/// A pool's headlines with what each means, and the benchmarks that gave none.
Table headline_table(const analysis::Pool& pool, bool brief = false);

/// The differences of a group, or its headlines where it has nothing to compare.
std::vector<Table> main_tables(const analysis::Group& group, std::size_t most = SIZE_MAX);

/// A row for each board and a column for each slot, with one benchmark's headline and its change from the baseline
/// slot. With `bare_numbers`, for a spreadsheet, the changes and the unit have columns of their own.
Table boards_table(std::span<const analysis::Group> groups, const std::string& benchmark, bool bare_numbers);

/// A column for each of the first few pools; facts that none of them recorded are left out.
Table facts_table(const analysis::Group& group);

inline constexpr std::size_t most_groups_unranked = 12;

/// A few groups keep their order. Of more, those with faults come first, and then those with the costliest slots.
std::vector<const analysis::Group*> by_concern(std::span<const analysis::Group> groups);

/// A row for each pool of these groups, with its main figures.
Table overview_table(std::span<const analysis::Group> groups);

/// The caption is the verdict, and there is a row for each outlying headline.
Table outlier_table(const analysis::Survey& survey);

/// The sources of a study's published figures, each once: in full, or the authors alone.
std::vector<std::string> citations_of(const analysis::Study& study, bool in_full = true);

}  // namespace slotbench::report
