#include <fmt/format.h>

#include <algorithm>

#include "report/escaping.hpp"
#include "report/html_parts.hpp"
#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/report/check_text.hpp"
#include "slotbench/report/numbers.hpp"
#include "together_text.hpp"

namespace slotbench::report {
namespace {

using results::MachineCheck;

/// The check with its results back in it.
MachineCheck whole_check(const analysis::Records& records) {
    auto check = records.checks.front().check;
    for (std::size_t i = 0; i < check.gpus.size(); ++i) {
        if (const auto& result = records.runs.at(i).result; !result.benchmarks.empty()) {
            check.gpus[i].result = result;
        }
    }
    return check;
}

std::string check_title(const MachineCheck& check) {
    return check.platform.name + (check.source == results::Source::simulated ? " (simulated)" : "");
}

Warnings check_warnings(const MachineCheck& check) {
    std::vector<std::pair<std::string, Warnings>> lists{{"", check.warnings}};
    for (const auto& gpu : check.gpus) {
        lists.emplace_back(analysis::name_of_gpu(gpu), gpu.warnings);
    }
    return merged_warnings(lists);
}

Table table_from(std::string caption, std::vector<Row> rows, std::size_t left_columns) {
    if (rows.empty()) {
        return {};
    }
    Table table{std::move(caption),
                rows.front(),
                std::vector(rows.front().size(), Align::right),
                {rows.begin() + 1, rows.end()}};
    std::fill_n(table.alignment.begin(), std::min(left_columns, table.alignment.size()), Align::left);
    std::ranges::for_each(table.rows, [&](Row& row) { row.resize(table.heading.size()); });
    return table;
}

Table gpus_table(const MachineCheck& check) {
    auto table = table_from("Each GPU alone", gpu_rows(check), 6);
    table.drop_empty_columns();
    table.notes.emplace_back("Rates are in GB/s. A figure with a question mark is unreliable.");
    return table;
}

std::vector<Table> pair_tables(const MachineCheck& check) {
    std::vector<Table> tables;
    for (auto& [title, rows] : peer_matrices(check)) {
        tables.push_back(table_from(std::move(title), std::move(rows), 1));
    }
    if (!tables.empty()) {
        tables.back().notes.push_back(pairing_text(check));
    }
    return tables;
}

Chart uploads_chart(const MachineCheck& check) {
    BarPlot plot{"GB/s; higher is better"};
    for (const auto& gpu : check.gpus) {
        const auto* upload = gpu.result ? gpu.result->measured(analysis::checked_upload) : nullptr;
        const auto rate =
            upload == nullptr ? std::nullopt : analysis::usable_value(upload->headline.value_or(results::Point{}));
        const bool doubted = rate && gpu.result && gpu.result->doubt(*upload) != nullptr;
        const auto text = rate ? format_value(*rate) + " GB/s" + (doubted ? " (unreliable)" : "") : "not measured";
        const bool is_ok = gpu.verdict == results::Verdict::ok;
        const std::size_t style = is_ok ? 0 : gpu.verdict == results::Verdict::fault ? 1 : 4;
        plot.bars.push_back({analysis::name_of_gpu(gpu),
                             gpu.name + (is_ok ? "" : fmt::format(": {}", name_of(gpu.verdict))),
                             {{rate.value_or(0), style}},
                             text,
                             std::nullopt,
                             analysis::name_of_gpu(gpu) + ": " + text});
    }
    return {"check", "Copies to each GPU", "Each card by itself, by its copy engine.", Prominence::lead,
            std::move(plot)};
}

}  // namespace

bool is_one_check(const analysis::Records& records) {
    return records.checks.size() == 1 && records.runs.size() == records.checks.front().check.gpus.size();
}

std::string check_html(const analysis::Records& records, const Look& look) {
    const auto check = whole_check(records);
    std::string pairs;
    for (const auto& table : pair_tables(check)) {
        pairs += html_table(table);
    }
    const auto study = analysis::study_of(records.runs);
    return html_page(
        {.topic = "Machine check" + (check.time ? " · " + *check.time : ""),
         .title = check_title(check),
         .answer = std::string(trim(verdict_line(check, {}))),
         .verdict = check.verdict,
         .warnings = check_warnings(check),
         .lead_markup = html_chart(uploads_chart(check), ChartWidth::full),
         .sections = {{"GPUs", html_table(gpus_table(check)) + html_chart(path_chart(study), ChartWidth::full)},
                      {"Shared links", html_table(table_from("Alone and together", sharing_rows(check), 2))},
                      {"GPU to GPU", pairs},
                      {"Machine facts", study.empty() ? "" : html_folded_table(facts_table(study.front()))}}},
        look);
}

std::string check_markdown(const analysis::Records& records, const Look& look) {
    const auto check = whole_check(records);
    auto tables = pair_tables(check);
    tables.insert(tables.begin(), {gpus_table(check), table_from("Alone and together", sharing_rows(check), 2)});
    auto text =
        fmt::format("## {}\n\n**{}**\n\n{}", escape_markdown(look.title.empty() ? check_title(check) : look.title),
                    escape_markdown(trim(verdict_line(check, {}))), markdown_warnings(check_warnings(check)));
    for (const auto& table : tables) {
        text += table.rows.empty() ? "" : markdown_table(table);
    }
    return text + "*Report by slotbench.*\n";
}

}  // namespace slotbench::report
