#include "slotbench/report/findings.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/warnings.hpp"
#include "slotbench/results/json_fields.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::report {
namespace {

using results::Json;

/// Without the dust that binary subtraction leaves: 569.7, not 569.7000000000001.
double without_dust(double value) {
    return results::rounded(value, 10);
}

Json files_json(const std::vector<const analysis::Run*>& runs) {
    auto files = Json::array();
    for (const auto* run : runs) {
        files.push_back(run->file);
    }
    return files;
}

Json difference_json(const analysis::Comparison& comparison, const analysis::Difference& difference) {
    const auto& key = difference.other->key;
    auto json = Json::object();
    json["benchmark"] = key.name;
    if (!key.path.empty()) {
        json["path"] = key.path;
        json["baseline_path"] = difference.baseline->key.path;
        json["direction"] = key.direction.empty() ? Json() : Json(key.direction);
    }
    json["baseline"] = files_json(comparison.baseline->runs);
    json["other"] = files_json(comparison.other->runs);
    json["baseline_label"] = comparison.baseline_label;
    json["other_label"] = comparison.other_label;
    json["baseline_source"] = name_of(comparison.baseline->result().source);
    json["other_source"] = name_of(comparison.other->result().source);
    json["unit"] = difference.baseline->unit();
    json["baseline_value"] = without_dust(difference.baseline->value);
    json["other_value"] = without_dust(difference.other->value);
    json["delta"] = without_dust(difference.delta);
    const auto margin = difference.half_width;
    json["delta_ci95"] =
        margin ? Json::array({without_dust(difference.delta - *margin), without_dust(difference.delta + *margin)})
               : Json();
    json["significant"] = results::encode(difference.excludes_zero());
    json["announced"] = difference.significant;
    json["ratio"] = without_dust(difference.ratio());
    json["worse_percent"] = without_dust(100 * difference.worse_by());
    json["approximate"] = difference.approximate();
    json["derived"] = !difference.baseline->point.derived.empty() || !difference.other->point.derived.empty();
    json["contrast"] = analysis::contrast_name(comparison.contrast);
    json["warnings"] = results::encode(comparison.warnings);
    return json;
}

Json surveyed_json(const analysis::Run& run, const results::Benchmark& benchmark) {
    const auto& result = run.result;
    auto json = Json::object();
    json["machine"] = results::encode(result.platform.machine);
    json["address"] = result.device ? results::encode(result.device->address) : Json();
    json["file"] = run.file;
    json["source"] = name_of(result.source);
    json["benchmark"] = benchmark.name;
    return json;
}

Json outlier_json(const analysis::Outlier& outlier) {
    auto json = surveyed_json(*outlier.run, *outlier.benchmark);
    json["unit"] = outlier.benchmark->unit;
    json["value"] = outlier.value;
    json["median"] = without_dust(outlier.median);
    json["mad"] = without_dust(outlier.median_deviation);
    json["worse_percent"] = without_dust(100 * outlier.worse_by);
    json["peers"] = outlier.peers;
    return json;
}

}  // namespace

std::string study_json(const analysis::Study& study, const std::optional<analysis::Survey>& survey) {
    auto comparisons = Json::array();
    auto findings = Json::array();
    auto warnings = Json::array();
    for (const auto& group : study) {
        for (const auto& comparison : group.comparisons) {
            for (const auto& difference : comparison.differences) {
                comparisons.push_back(difference_json(comparison, difference));
            }
        }
        for (const auto& finding : group_findings(group)) {
            findings.push_back({{"platform", group.title},
                                {"code", finding.code},
                                {"statement", finding.statement},
                                {"evidence", finding.evidence}});
        }
        for (const auto& warning : warnings_of(group)) {
            warnings.emplace_back(results::encode(warning))["platform"] = group.title;
        }
    }
    // An ordered object copies its members when it grows, so the large ones go in last.
    Json json = {{"comparisons", nullptr}, {"findings", nullptr}, {"warnings", nullptr}};
    if (survey) {
        json["judged_gpus"] = survey->judged_gpus;
        json["unjudged"] = files_json(survey->unjudged);
        json["failures"] = Json::array();
        for (const auto& [run, benchmark] : survey->failures) {
            json["failures"].emplace_back(surveyed_json(*run, *benchmark))["reason"] = benchmark->what_went_wrong();
        }
        json["outliers"] = Json::array();
        for (const auto& outlier : survey->outliers) {
            json["outliers"].push_back(outlier_json(outlier));
        }
    }
    json["comparisons"] = std::move(comparisons);
    json["findings"] = std::move(findings);
    json["warnings"] = std::move(warnings);
    return results::json_text(json);
}

}  // namespace slotbench::report
