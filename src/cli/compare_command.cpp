#include <algorithm>
#include <limits>
#include <memory>

#include "slotbench/analysis/inquiry.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/report_options.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/cli/validators.hpp"
#include "slotbench/report/fleet_screens.hpp"
#include "slotbench/report/screens.hpp"

namespace slotbench::cli {
namespace {

struct CompareRequest {
    std::vector<std::string> paths;
    std::string baseline;
    std::vector<std::string> between;
    bool json = false;
    bool details = false;
    bool outliers = false;
    std::optional<double> fail_above_percent;
    std::optional<double> outlier_percent;
    analysis::SurveyLimits survey_limits;
};

std::optional<double> share_from(std::optional<double> percent) {
    return percent ? std::optional(*percent / 100) : std::nullopt;
}

bool names_folder(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(host::path_from(path), ignored);
}

analysis::Inquiry inquiry_of(const CompareRequest& request, const Inputs& inputs) {
    analysis::Inquiry inquiry{inputs.runs, inputs.checks, inputs.unreadable, inputs.is_pair};
    inquiry.limit = share_from(request.fail_above_percent);
    inquiry.between = request.between;
    inquiry.first = {.runs = inputs.first_runs,
                     .checks = inputs.first_checks,
                     .is_baseline = !request.baseline.empty(),
                     .is_one_of_two = request.baseline.empty() && request.paths.size() == 2,
                     .folders = static_cast<std::size_t>(std::ranges::count_if(request.paths, names_folder))};
    if (request.outliers) {
        inquiry.survey = {share_from(request.outlier_percent), request.survey_limits.stale_days};
    }
    return inquiry;
}

ExitCode compare_results(const CompareRequest& request) {
    auto paths = request.paths;
    if (!request.baseline.empty()) {
        paths.insert(paths.begin(), request.baseline);
    }
    const auto inputs = load_inputs(paths, Curves::packed);
    const auto inquiry = inquiry_of(request, inputs);
    const auto answers = analysis::answers_to(inquiry);
    if (request.json) {
        report::write_answers_json(answers, print);
    } else {
        const auto detail = request.details ? report::Detail::all : report::Detail::glance;
        auto text = answers.change ? report::change_text(terminal(), *answers.change, inquiry.limit, request.details)
                                   : report::study_text(terminal(), answers.study, detail);
        if (answers.survey) {
            text += (text.empty() ? "" : "\n") + report::survey_text(terminal(), *answers.survey, request.details);
        }
        print(text);
    }
    for (const auto& line : report::missed_limit_lines(answers, inquiry.limit)) {
        print_problem(line);
    }
    return answers.passes ? ExitCode::done : ExitCode::limit_missed;
}

}  // namespace

void add_compare_command(CLI::App& app, Action& action) {
    constexpr double unbounded = std::numeric_limits<double>::max();
    const auto request = std::make_shared<CompareRequest>();
    auto* command =
        app.add_subcommand("compare", "Compare saved results: slot against slot, before and after, or a fleet");
    command->add_option("PATH", request->paths, "Two files, the baseline first; or more files, or folders to search")
        ->required();
    command->add_option("--baseline", request->baseline, "Earlier results; each GPU is compared with itself in them")
        ->type_name("PATH")
        ->check(not_blank());
    command->add_flag("--details", request->details, "Show every figure, finding and note");
    command->add_flag("--json", request->json, "Print JSON");
    command
        ->add_option("--fail-above", request->fail_above_percent,
                     "Exit 4 if a headline is worse by more than this; of two paths, the first is the baseline")
        ->transform(number_between(0.0, unbounded, "%"))
        ->type_name("PERCENT");
    auto* outliers = command->add_flag(
        "--outliers", request->outliers,
        "Judge each GPU by its own warnings and against like machines; exit 4 if any is faulty or missing");
    command
        ->add_option("--outlier-limit", request->outlier_percent,
                     "A GPU this much worse than like ones is faulty (default: 10, more for noisy benchmarks)")
        ->transform(number_between(0.0, unbounded, "%"))
        ->type_name("PERCENT")
        ->needs(outliers);
    command
        ->add_option("--stale-after", request->survey_limits.stale_days,
                     "A result this much older than the rest of the fleet is stale (default: 30)")
        ->transform(number_between(0.0, unbounded, "d"))
        ->type_name("DAYS")
        ->needs(outliers);
    add_between_option(*command, request->between)->excludes("--baseline", "--outliers");
    command->callback([request, &action] { action = [request] { return compare_results(*request); }; });
}

}  // namespace slotbench::cli
