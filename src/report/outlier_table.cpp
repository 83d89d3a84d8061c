#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/tables.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::report {
namespace {

/// The file is left out where the machine has a name: a page may be published, and a path is private.
std::string surveyed_machine(const analysis::Run& run) {
    const auto machine = run.result.platform.machine.value_or("");
    return marked(machine.empty() ? run.file.substr(run.file.find_last_of("/\\") + 1) : machine, run.result);
}

std::string surveyed_address(const results::Result& result) {
    const auto address = result.device ? result.device->address.value_or("") : "";
    return address.empty() ? analysis::slot_name(result) : address;
}

Row outlier_row(const analysis::Outlier& outlier) {
    const auto& unit = outlier.benchmark->unit;
    return {surveyed_machine(*outlier.run),
            surveyed_address(outlier.run->result),
            benchmark_label({outlier.benchmark->name}),
            format_value(outlier.value) + " " + unit,
            format_value(outlier.median) + " " + unit,
            format_percent(outlier.worse_by),
            std::to_string(outlier.peers)};
}

}  // namespace

Table outlier_table(const analysis::Survey& survey) {
    const auto right = Align::right;
    Table table{fmt::format("Outliers against the same position on like machines: {} of {}{}",
                            survey.outliers.empty() ? "none" : std::to_string(survey.outlying_gpus),
                            counted(survey.judged_gpus, "GPU"), survey.outliers.size() > 1 ? ", the worst first" : ""),
                {"machine", "address", "benchmark", "value", "median", "worse by", "like GPUs"},
                {Align::left, Align::left, Align::left, right, right, right, right}};
    std::ranges::transform(survey.outliers, std::back_inserter(table.rows), outlier_row);
    constexpr std::size_t most_failures = 50;
    for (const auto& [run, benchmark] :
         std::span(survey.failures).first(std::min(survey.failures.size(), most_failures))) {
        table.warnings.push_back({"benchmark_failed", fmt::format("{} {}: {} failed: {}", surveyed_machine(*run),
                                                                  surveyed_address(run->result), benchmark->name,
                                                                  benchmark->what_went_wrong())});
    }
    if (survey.failures.size() > most_failures) {
        table.notes.push_back(fmt::format("{} more failed; `compare --outliers --json` lists them.",
                                          survey.failures.size() - most_failures));
    }
    if (!survey.unjudged.empty()) {
        constexpr std::size_t most_named = 10;
        std::vector<std::string> names;
        for (const auto* run : std::span(survey.unjudged).first(std::min(survey.unjudged.size(), most_named))) {
            names.push_back(surveyed_machine(*run) + " " + surveyed_address(run->result));
        }
        table.notes.push_back(fmt::format("{} could not be judged, having no headline that {} like GPUs share: {}{}.",
                                          counted(survey.unjudged.size(), "more GPU"), analysis::least_peers,
                                          fmt::join(names, ", "),
                                          survey.unjudged.size() > most_named ? " and others" : ""));
    }
    return table;
}

}  // namespace slotbench::report
