#include <fmt/format.h>

#include <cmath>
#include <memory>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/report/compare_output.hpp"
#include "slotbench/report/numbers.hpp"
#include "slotbench/report/wording.hpp"

namespace slotbench::cli {
namespace {

struct CompareRequest {
    std::vector<std::string> paths;
    bool json = false;
    bool outliers = false;
    std::optional<std::string> fail_above;
};

/// Reads "5", "2.5" or "5%" as a share.
double parse_fail_limit(std::string_view given) {
    const auto text = trim(given.ends_with('%') ? given.substr(0, given.size() - 1) : given);
    double percent = -1;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), percent);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(percent) || percent < 0) {
        throw Error(ExitCode::bad_input,
                    fmt::format("--fail-above takes a percentage of 0 or more, such as 5 or 2.5, not '{}'.", given));
    }
    return percent / 100;
}

/// A line for each benchmark that went wrong in a slot's newest run, and that an earlier run or the baseline measured.
void add_breakdowns(const analysis::Group& group, std::vector<std::string>& lines) {
    const auto& baseline = group.pools.front();
    for (const auto& pool : group.pools) {
        for (const auto& entry : pool.runs.back()->result.benchmarks) {
            const bool worked = (pool.runs.size() > 1 && pool.find(entry.name) != nullptr) ||
                                (&pool != &baseline && baseline.find(entry.name) != nullptr);
            if (worked && entry.went_wrong()) {
                lines.push_back(fmt::format("{}, {}: {} failed: {}", group.title, pool.label,
                                            analysis::key_text({entry.name, entry.path, entry.direction}),
                                            entry.what_went_wrong()));
            }
        }
    }
}

/// A line for each headline that is worse by more than the limit. A peer is expected to be slower than loopback.
std::vector<std::string> limits_missed(const analysis::Study& study, double limit) {
    constexpr double rounding = 1e-12;
    std::vector<std::string> lines;
    std::size_t checked = 0;
    for (const auto& group : study) {
        add_breakdowns(group, lines);
        for (const auto& comparison : group.comparisons) {
            if (comparison.contrast == analysis::Contrast::net_paths) {
                continue;
            }
            checked += comparison.differences.size();
            for (const auto& difference : comparison.differences) {
                if (difference.worse_by() > limit + rounding) {
                    lines.push_back(fmt::format("{}, {}: {} is {} worse, above the limit of {:g} %{}.", group.title,
                                                report::comparison_heading(comparison),
                                                report::benchmark_label(difference.other->key),
                                                report::format_percent(difference.worse_by()), 100 * limit,
                                                difference.significant() == false ? ", though within noise" : ""));
                }
            }
        }
    }
    if (checked == 0 && lines.empty()) {
        throw Error(ExitCode::bad_input,
                    "--fail-above has no headline to check. Name two files that share a measured benchmark, the "
                    "earlier first.");
    }
    return lines;
}

analysis::Survey survey_with_peers(const Inputs& inputs) {
    auto survey = analysis::survey_of(inputs.runs);
    if (survey.judged_gpus == 0 && survey.failures.empty()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("--outliers needs results from at least {} machines with the same platform, GPU model "
                                "and PCI address. Put them all in one folder, and name that.",
                                analysis::least_peers));
    }
    return survey;
}

ExitCode compare_results(const CompareRequest& request) {
    const double limit = request.fail_above ? parse_fail_limit(*request.fail_above) : 0;
    const auto inputs = load_inputs(request.paths);
    const auto survey = request.outliers ? std::optional(survey_with_peers(inputs)) : std::nullopt;
    const auto study = !survey || request.fail_above ? inputs.study() : analysis::Study();
    const auto missed = request.fail_above ? limits_missed(study, limit) : std::vector<std::string>();
    if (request.json) {
        print(report::study_json(study, survey));
    } else {
        print(report::study_text(study) + (survey && !study.empty() ? "\n" : "") +
              (survey ? report::survey_text(*survey) : ""));
    }
    for (const auto& line : missed) {
        print_problem(line);
    }
    return missed.empty() && (!survey || (survey->outliers.empty() && survey->failures.empty()))
               ? ExitCode::done
               : ExitCode::limit_missed;
}

}  // namespace

void add_compare_command(CLI::App& app, Action& action) {
    const auto request = std::make_shared<CompareRequest>();
    auto* command = app.add_subcommand("compare", "Say what one slot costs against another, from saved results");
    command->add_option("PATH", request->paths, "Two files, the baseline first; or more files, or folders to search")
        ->required();
    command->add_flag("--json", request->json, "Print JSON");
    command
        ->add_option_function<std::string>(
            "--fail-above", [request](const std::string& value) { request->fail_above = value; },
            "Exit 4 if a headline is worse by more than this")
        ->type_name("PERCENT");
    command->add_flag("--outliers", request->outliers,
                      "Judge each GPU against the same position on like machines; exit 4 if any stands out");
    command->callback([request, &action] { action = [request] { return compare_results(*request); }; });
}

}  // namespace slotbench::cli
