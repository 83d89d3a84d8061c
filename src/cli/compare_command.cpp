#include <fmt/format.h>

#include <memory>

#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/cli/validators.hpp"
#include "slotbench/report/screens.hpp"

namespace slotbench::cli {
namespace {

struct CompareRequest {
    std::vector<std::string> paths;
    bool json = false;
    bool details = false;
    bool outliers = false;
    std::optional<double> fail_above_percent;
};

analysis::Survey survey_with_peers(const Inputs& inputs) {
    auto survey = analysis::survey_of(inputs.runs);
    if (survey.is_empty()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("--outliers needs results from at least {} machines with the same platform, GPU model "
                                "and PCI address. Put them all in one folder, and name that.",
                                analysis::least_peers));
    }
    return survey;
}

ExitCode compare_results(const CompareRequest& request) {
    const double limit = request.fail_above_percent.value_or(0) / 100;
    const auto inputs = load_inputs(request.paths);
    const auto survey = request.outliers ? std::optional(survey_with_peers(inputs)) : std::nullopt;
    const auto study = !survey || request.fail_above_percent ? inputs.study() : analysis::Study();
    const auto missed =
        request.fail_above_percent ? analysis::breaches_of(study, limit) : std::vector<analysis::Breach>();
    if (request.json) {
        print(report::study_json(study, survey));
    } else {
        print(report::study_text(terminal(), study, request.details ? report::Detail::all : report::Detail::glance) +
              (survey && !study.empty() ? "\n" : "") + (survey ? report::survey_text(*survey) : ""));
    }
    for (const auto& breach : missed) {
        print_problem(report::breach_text(breach, limit));
    }
    return missed.empty() && (!survey || survey->passes()) ? ExitCode::done : ExitCode::limit_missed;
}

}  // namespace

void add_compare_command(CLI::App& app, Action& action) {
    const auto request = std::make_shared<CompareRequest>();
    auto* command = app.add_subcommand("compare", "Say what one slot costs against another, from saved results");
    command->add_option("PATH", request->paths, "Two files, the baseline first; or more files, or folders to search")
        ->required();
    command->add_flag("--details", request->details, "Show every figure, finding and note");
    command->add_flag("--json", request->json, "Print JSON");
    command->add_option("--fail-above", request->fail_above_percent, "Exit 4 if a headline is worse by more than this")
        ->transform(number_between(0.0, std::numeric_limits<double>::max(), "%"))
        ->type_name("PERCENT");
    command->add_flag("--outliers", request->outliers,
                      "Judge each GPU against the same position on like machines; exit 4 if any stands out");
    command->callback([request, &action] { action = [request] { return compare_results(*request); }; });
}

}  // namespace slotbench::cli
