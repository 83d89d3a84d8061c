#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/tables.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

struct BoardSlot {
    const analysis::Group* group = nullptr;
    const analysis::Figure* figure = nullptr;
    const analysis::Difference* change = nullptr;
    std::string label;
    std::string kind;  ///< numbered where the board has several
};

std::string kind_of_slot(const results::Result& result) {
    const auto slot = result.slot.value_or(results::Slot{});
    const auto name = slot.attachment == results::Attachment::cpu ? "CPU" : std::string(name_of(slot.attachment));
    return slot.chipset_hops > 1U ? fmt::format("{} chipset chips", slot.chipset_hops.value_or(0)) : name;
}

std::vector<BoardSlot> board_slots(std::span<const analysis::Group> groups, const std::string& benchmark) {
    std::vector<BoardSlot> slots;
    for (const auto& group : groups) {
        std::map<std::string, int> seen;
        for (const auto& pool : group.pools) {
            const auto shown = figures_shown(pool);
            const auto figure = std::ranges::find(shown, benchmark, [](const auto* each) { return each->key.name; });
            if (figure == shown.end() || !pool.result().device) {
                continue;
            }
            const auto comparison = std::ranges::find(group.comparisons, &pool, &analysis::Comparison::other);
            const auto kind = kind_of_slot(pool.result());
            const int count = ++seen[kind];
            slots.push_back({&group, *figure,
                             comparison == group.comparisons.end() ? nullptr : comparison->find(benchmark), pool.label,
                             count > 1 ? fmt::format("{} ({})", kind, count) : kind});
        }
    }
    return slots;
}

std::string cell_text(const BoardSlot& slot) {
    return sourced_text(*slot.figure) + doubt_mark(*slot.figure) +
           (slot.change == nullptr ? "" : " (" + change_or_verdict(*slot.change) + ")");
}

/// What a bare number cannot say.
std::string remark_on(const BoardSlot& slot) {
    const auto& point = slot.figure->point;
    Row remarks{slot.figure->doubt == nullptr ? "" : "unreliable", point.qualifier,
                point.derived.empty() ? "" : "derived",
                slot.change != nullptr && !change_stands(*slot.change) ? verdict_text(*slot.change) : ""};
    std::erase(remarks, "");
    return fmt::to_string(fmt::join(remarks, ", "));
}

}  // namespace

Table boards_table(std::span<const analysis::Group> groups, const std::string& benchmark, bool bare_numbers) {
    const auto slots = board_slots(groups, benchmark);
    Row labels;
    Row kinds;
    for (const auto& slot : slots) {
        add_once(labels, slot.label);
        add_once(kinds, slot.kind);
    }
    // Boards that name their slots each in its own way are lined up by what the slots are wired to.
    const bool by_label = labels.size() <= kinds.size();
    const auto& columns = by_label ? labels : kinds;
    Table table{benchmark_title(benchmark) + (results::spec_of(benchmark).counts_cache_hits ? " (cache hits)" : ""),
                {"board", "GPU"},
                {Align::left, Align::left}};
    for (const auto& column : columns) {
        table.heading.push_back(column);
        table.alignment.push_back(Align::right);
        if (bare_numbers) {
            table.heading.insert(table.heading.end(), {column + " change", column + " note"});
            table.alignment.insert(table.alignment.end(), {Align::right, Align::left});
        }
    }
    table.heading.insert(table.heading.end(), {"unit", "source"});
    const analysis::Group* board = nullptr;
    for (const auto& slot : slots) {
        if (std::exchange(board, slot.group) != slot.group) {
            const auto& result = board->pools.front().result();
            auto& row = table.rows.emplace_back(Row{board->title, analysis::gpu_model(result)});
            row.resize(table.heading.size() - 2);
            row.insert(row.end(), {bare_numbers ? slot.figure->unit() : "", source_mark(result)});
        }
        const auto column = std::ranges::find(columns, by_label ? slot.label : slot.kind) - columns.begin();
        const auto cell = table.rows.back().begin() + 2 + column * (bare_numbers ? 3 : 1);
        cell[0] = bare_numbers ? format_value(slot.figure->value) : cell_text(slot);
        if (bare_numbers) {
            cell[1] = slot.change == nullptr ? "" : format_value(slot.change->delta);
            cell[2] = remark_on(slot);
        }
    }
    table.drop_empty_columns();
    table.notes.emplace_back("In brackets: the change from that board's slot nearest the CPU.");
    return table;
}

}  // namespace slotbench::report
