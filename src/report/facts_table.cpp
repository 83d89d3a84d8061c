#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/tables.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

using Facts = std::vector<std::pair<const char*, std::string>>;

template <class T>
std::string fact_of(const std::optional<T>& value) {
    return value ? fmt::to_string(*value) : "";
}

std::string link_fact(const results::LinkState& link) {
    return link.speed_gts || link.width ? format_link(link) : "";
}

std::string attachment_text(const results::Slot& slot) {
    return std::string(name_of(slot.attachment)) + (slot.attachment_basis == results::Basis::user ? " (the user's word)"
                                                    : slot.attachment_basis == results::Basis::inferred ? " (inferred)"
                                                                                                        : "");
}

std::string interfaces_fact(const results::Result& result) {
    std::set<std::string> lines;
    for (const auto& entry : result.benchmarks) {
        if (const auto& used = entry.net_interface) {
            lines.insert(fmt::format("{}: {}{}{}{}", entry.path, used->name.value_or("unknown"),
                                     used->driver ? ", " + *used->driver : "",
                                     used->mtu ? ", MTU " + fact_of(used->mtu) : "", used->ntb ? ", NTB" : ""));
        }
    }
    return fmt::to_string(fmt::join(lines, "; "));
}

/// The same names in the same order for every pool; an unknown value is empty.
Facts facts_of(const analysis::Pool& pool) {
    const auto& result = pool.result();
    const auto& platform = result.platform;
    const auto device = result.device.value_or(results::Device{});
    const auto slot = result.slot.value_or(results::Slot{});
    return {
        {"Source", std::string(name_of(result.source))},
        {"Note", result.citation ? result.citation->note : ""},
        {"Runs", result.source == results::Source::published ? "" : std::to_string(pool.runs.size())},
        {"First run", fact_of(result.time)},
        {"Machine", fact_of(platform.machine)},
        {"Board", fact_of(platform.board)},
        {"BIOS", fact_of(platform.bios)},
        {"CPU", fact_of(platform.cpu)},
        {"System", fact_of(platform.os)},
        {"Kernel", fact_of(platform.kernel)},
        {"IOMMU", fact_of(platform.iommu)},
        {"ASPM policy", fact_of(platform.aspm_policy)},
        {"Power plan", fact_of(platform.power_plan)},
        {"GPU", device.name},
        {"Driver", fact_of(device.driver)},
        {"Address", fact_of(device.address)},
        {"NUMA node", fact_of(device.numa_node)},
        {"BAR", device.bar_bytes ? format_size(*device.bar_bytes) : ""},
        {"Drives a display", device.drives_display ? (*device.drives_display ? "yes" : "no") : ""},
        {"Attachment", result.slot ? attachment_text(slot) : ""},
        {"Chipset hops", fact_of(slot.chipset_hops)},
        {"Switch hops", fact_of(slot.switch_hops)},
        {"Link under load", link_fact(slot.link.load)},
        {"Narrowest link", link_fact(analysis::ceiling_of(result))},
        {"Card's best link", link_fact(slot.link.card_max)},
        {"Interfaces", interfaces_fact(result)},
        {"slotbench", fact_of(result.tool.version) + (result.tool.commit ? " " + *result.tool.commit : "")},
    };
}

}  // namespace

Table facts_table(const analysis::Group& group) {
    constexpr std::size_t most_columns = 4;
    Table table{"Machine facts", {""}};
    for (const auto& pool : std::span(group.pools).first(std::min(group.pools.size(), most_columns))) {
        table.heading.push_back(pool.label);
        auto facts = facts_of(pool);
        table.rows.resize(facts.size(), Row(1));
        for (std::size_t row = 0; row < facts.size(); ++row) {
            table.rows[row].front() = facts[row].first;
            table.rows[row].push_back(std::move(facts[row].second));
        }
    }
    std::erase_if(table.rows, [](const Row& row) {
        return std::all_of(row.begin() + 1, row.end(), [](const std::string& cell) { return cell.empty(); });
    });
    for (auto& row : table.rows) {
        std::ranges::replace(row, std::string(), std::string("unknown"));
    }
    if (group.pools.size() > most_columns) {
        table.notes.push_back(fmt::format("These are the first {} of {}.", most_columns, group.pools.size()));
    }
    return table;
}

}  // namespace slotbench::report
