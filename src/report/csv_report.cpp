#include <fmt/format.h>

#include "report/escaping.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::report {
namespace {

constexpr std::string_view csv_heading =
    "file,source,time,platform,machine,gpu,address,crosses_pcie,slot,attachment,attachment_basis,chipset_hops,"
    "benchmark,path,direction,unit,kind,status,size_bytes,load_gb_per_s,time_s,value,ci95_low,ci95_high,"
    "range_low,range_high,cold,cpu_s_per_gib,sender_cpu_us_per_kib,receiver_cpu_us_per_kib,qualifier,derived,note,"
    "unreliable\n";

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

std::string run_cells(const analysis::Run& run) {
    const auto& result = run.result;
    const auto& device = result.device;
    const auto& slot = result.slot;
    return text_cells({run.file, name_of(result.source), result.time.value_or(""), result.platform.name,
                       result.platform.machine.value_or("")}) +
           (device ? text_cells({device->name, device->address.value_or(""), device->crosses_pcie ? "true" : "false"})
                   : ",,,") +
           (slot ? text_cells({slot->label, name_of(slot->attachment), name_of(slot->attachment_basis)}) +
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

}  // namespace

std::string csv_report(std::span<const analysis::Run> runs) {
    std::string text(csv_heading);
    for (const auto& run : runs) {
        const auto about_run = run_cells(run);
        for (const auto& entry : run.result.benchmarks) {
            const auto about = about_run + text_cells({entry.name, entry.path, entry.direction, entry.unit});
            const bool has_headline = entry.status == results::Status::measured && entry.headline;
            const auto meaning = entry.headline_meaning.empty() && results::spec_of(entry.name).counts_cache_hits
                                     ? "cache hits, not link speed"
                                     : entry.headline_meaning;
            const auto* doubt = run.result.doubt(entry);
            const auto end = (doubt == nullptr ? "" : escape_csv(doubt->code)) + '\n';
            text += about +
                    point_cells(
                        "headline",
                        has_headline ? *entry.headline : results::Point{.status = entry.status, .reason = entry.reason},
                        meaning) +
                    end;
            for (const auto& point : entry.points) {
                text += about + point_cells("point", point, "") + end;
            }
        }
    }
    return text;
}

}  // namespace slotbench::report
