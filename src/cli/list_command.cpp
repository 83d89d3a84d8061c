#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::cli {
namespace {

ExitCode list_benchmarks() {
    using enum results::Runs;
    std::vector<report::Row> rows;
    for (const auto& spec : results::benchmark_table()) {
        const auto* how = spec.runs == when_named   ? " (only when named)"
                          : spec.runs == with_soak  ? " (--soak SECONDS)"
                          : spec.runs == in_net_run ? " (net run)"
                                                    : "";
        if (spec.runs != in_net_ntb) {  // no command takes those by name
            rows.push_back({std::string(spec.name), std::string(spec.unit), std::string(spec.meaning) + how});
        }
    }
    print(terminal().table(rows));
    return ExitCode::done;
}

}  // namespace

void add_list_command(CLI::App& app, Action& action) {
    app.add_subcommand("list", "List the benchmarks")->callback([&action] { action = list_benchmarks; });
}

}  // namespace slotbench::cli
