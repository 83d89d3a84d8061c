#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/net/catalog.hpp"
#include "slotbench/report/text_table.hpp"
#include "slotbench/suite/catalog.hpp"

namespace slotbench::cli {
namespace {

ExitCode list_benchmarks() {
    std::vector<report::Row> rows;
    const auto add = [&](std::string_view name, std::string_view unit, std::string_view meaning, const char* how) {
        rows.push_back({std::string(name), std::string(unit), std::string(meaning) + how});
    };
    for (const auto& entry : suite::catalog()) {
        add(entry.name, entry.unit, entry.headline_meaning,
            entry.runs == suite::Runs::when_named  ? " (only when named)"
            : entry.runs == suite::Runs::with_soak ? " (--soak SECONDS)"
                                                   : "");
    }
    for (const auto& entry : net::catalog()) {
        add(entry.name, entry.unit, entry.description, " (net run)");
    }
    print(report::text_table(rows));
    return ExitCode::done;
}

}  // namespace

void add_list_command(CLI::App& app, Action& action) {
    app.add_subcommand("list", "List the benchmarks")->callback([&action] { action = list_benchmarks; });
}

}  // namespace slotbench::cli
