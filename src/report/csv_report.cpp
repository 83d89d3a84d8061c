#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/escaping.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/exports.hpp"
#include "slotbench/results/benchmark_table.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

constexpr std::string_view csv_heading =
    "file,source,time,platform,machine,gpu,address,crosses_pcie,slot,attachment,attachment_basis,chipset_hops,"
    "benchmark,path,direction,unit,kind,status,size_bytes,load_gb_per_s,time_s,value,ci95_low,ci95_high,"
    "range_low,range_high,cold,cpu_s_per_gib,sender_cpu_us_per_kib,receiver_cpu_us_per_kib,qualifier,derived,note,"
    "unreliable,link,link_best,link_narrowest,pcie_errors,bios,driver,api,kernel,warnings,runs,verdict\n";

/// Unknown is an empty cell.
template <class Number>
std::string number_cell(const std::optional<Number>& value) {
    return (value ? fmt::to_string(*value) : "") + ',';
}

std::string interval_cells(const std::optional<results::Interval>& interval) {
    return interval ? fmt::format("{},{},", interval->front(), interval->back()) : ",,";
}

std::string text_cells(std::initializer_list<std::string_view> texts) {
    std::string cells;
    for (const auto text : texts) {
        cells += escape_csv(text) + ',';
    }
    return cells;
}

std::string run_cells(const analysis::Run& run, const std::string& slot_label) {
    const auto& result = run.result;
    const auto& device = result.device;
    const auto& slot = result.slot;
    return text_cells({run.file, name_of(result.source), result.time.value_or(""), result.platform.name,
                       result.platform.machine.value_or("")}) +
           (device ? text_cells({device->name, device->address.value_or(""), device->crosses_pcie ? "true" : "false"})
                   : ",,,") +
           (slot ? text_cells({slot_label, name_of(slot->attachment), name_of(slot->attachment_basis)}) +
                       number_cell(slot->chipset_hops)
                 : ",,,,");
}

std::string point_cells(std::string_view kind, const results::Point& point, const std::string& note) {
    const bool measured = point.status == results::Status::measured;
    const auto cost = point.net.value_or(results::NetCost{});
    return text_cells({kind, name_of(point.status)}) + number_cell(point.size_bytes) +
           number_cell(point.load_gb_per_s) + number_cell(point.time_s) +
           (measured ? number_cell(point.value) + interval_cells(point.ci95) : ",,,") + interval_cells(point.range) +
           number_cell(point.cold) + number_cell(point.cpu_s_per_gib) + number_cell(cost.sender_cpu_us_per_kib) +
           number_cell(cost.receiver_cpu_us_per_kib) + text_cells({point.qualifier, point.derived}) +
           escape_csv(measured ? note : point.reason) + ',';
}

std::string benchmark_cells(const results::Benchmark& entry) {
    return text_cells({entry.name, entry.path, entry.direction, entry.unit});
}

std::string headline_note(const results::Benchmark& entry) {
    return entry.headline_meaning.empty() && results::spec_of(entry.name).counts_cache_hits
               ? "cache hits, not link speed"
               : entry.headline_meaning;
}

std::string link_cell(const results::LinkState& link) {
    return link.speed_gts || link.width ? text_cells({results::format_link(link)}) : ",";
}

void add_codes(std::set<std::string>& codes, const std::vector<results::Warning>& warnings) {
    for (const auto& warning : warnings) {
        if (warning.severity != results::Severity::note) {
            codes.insert(warning.code);
        }
    }
}

/// The cells from `unreliable` to the end of the line.
std::string closing_cells(const analysis::Run& run, const results::Warning* doubt,
                          std::optional<std::uint64_t> pcie_errors, const std::set<std::string>& codes,
                          std::size_t runs) {
    const auto& result = run.result;
    const auto link = result.slot ? result.slot->link : results::SlotLink{};
    const auto& device = result.device;
    return text_cells({doubt == nullptr ? "" : doubt->code}) + link_cell(link.load) + link_cell(link.best) +
           link_cell(link.narrowest) + number_cell(pcie_errors) +
           text_cells({result.platform.bios.value_or(""), device ? device->driver.value_or("") : "",
                       device && !result.benchmarks.empty() ? name_of(device->api) : "",
                       result.platform.kernel.value_or(""), fmt::to_string(fmt::join(codes, " "))}) +
           fmt::format("{},{}\n", runs, run.verdict == results::Verdict::unknown ? "" : name_of(run.verdict));
}

std::string rows_of_run(const analysis::Run& run, CsvRows rows) {
    const auto& result = run.result;
    const auto about_run = run_cells(run, result.slot ? result.slot->label : "");
    const auto pcie_errors = result.slot ? result.slot->pcie_errors : std::nullopt;
    std::set<std::string> run_codes;
    add_codes(run_codes, result.warnings);
    if (result.benchmarks.empty() && run.verdict != results::Verdict::unknown) {  // it could not be opened
        const auto status = run.verdict == results::Verdict::fault ? results::Status::failed : results::Status::skipped;
        return about_run + benchmark_cells({}) + point_cells("headline", {.status = status}, "") +
               closing_cells(run, nullptr, pcie_errors, run_codes, 0);
    }
    std::string text;
    for (const auto& entry : result.benchmarks) {
        auto codes = run_codes;
        add_codes(codes, entry.warnings);
        const auto start = about_run + benchmark_cells(entry);
        const auto end = closing_cells(run, result.doubt(entry), pcie_errors, codes, 1);
        const bool has_headline = entry.status == results::Status::measured && entry.headline;
        const auto headline =
            has_headline ? *entry.headline : results::Point{.status = entry.status, .reason = entry.reason};
        text.append(start).append(point_cells("headline", headline, headline_note(entry))).append(end);
        for (const auto& point : rows == CsvRows::all ? std::span(entry.points) : std::span<const results::Point>()) {
            text.append(start).append(point_cells("point", point, "")).append(end);
        }
    }
    return text;
}

/// The newest run stands for the pool, but the warnings and errors are those of all its runs.
std::string rows_of_pool(const analysis::Pool& pool) {
    const auto& newest = *pool.runs.back();
    std::set<std::string> pool_codes;
    std::optional<std::uint64_t> pcie_errors;
    for (const auto* run : pool.runs) {
        add_codes(pool_codes, run->result.warnings);
        if (const auto& slot = run->result.slot; slot && slot->pcie_errors) {
            pcie_errors = pcie_errors.value_or(0) + slot->pcie_errors.value_or(0);
        }
    }
    std::string text;
    for (const auto* figure : figures_shown(pool)) {
        auto codes = pool_codes;
        for (const auto* entry : figure->entries) {
            add_codes(codes, entry->warnings);
        }
        text += run_cells(newest, pool.label) + benchmark_cells(figure->entry()) +
                point_cells("pooled", figure->point, headline_note(figure->entry())) +
                closing_cells(newest, figure->doubt, pcie_errors, codes, figure->independent_runs);
    }
    return text;
}

}  // namespace

std::string csv_report(std::span<const analysis::Run> runs, CsvRows rows) {
    std::string text(csv_heading);
    for (const auto& run : runs) {
        text += rows_of_run(run, rows);
    }
    return text;
}

std::string pooled_csv_report(const analysis::Study& study) {
    std::string text(csv_heading);
    for (const auto& group : study) {
        for (const auto& pool : group.pools) {
            text += rows_of_pool(pool);
        }
    }
    return text;
}

std::string csv_table(const Table& table) {
    std::string text;
    const auto add = [&](const Row& row) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool is_number =
                &row != &table.heading && table.aligns_right(column) && parse_number<double>(row[column]);
            text += (is_number ? row[column] : escape_csv(row[column])) + (column + 1 < row.size() ? ',' : '\n');
        }
    };
    add(table.heading);
    std::ranges::for_each(table.rows, add);
    return text;
}

}  // namespace slotbench::report
