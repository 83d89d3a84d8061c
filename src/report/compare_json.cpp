#include "slotbench/report/findings.hpp"
#include "slotbench/report/fleet_screens.hpp"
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

template <class Items, class Encode>
Json list_json(const Items& items, Encode encode) {
    auto list = Json::array();
    for (const auto& item : items) {
        list.push_back(encode(item));
    }
    return list;
}

Json files_json(const std::vector<const analysis::Run*>& runs) {
    return list_json(runs, [](const analysis::Run* run) { return run->file; });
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
    json["verdict"] = outcome_name(difference.outcome());
    json["runs_disagree"] = difference.baseline->disagree || difference.other->disagree;
    json["ratio"] = without_dust(difference.ratio());
    json["worse_percent"] = without_dust(100 * difference.worse_by());
    json["approximate"] = difference.approximate();
    json["derived"] = !difference.baseline->point.derived.empty() || !difference.other->point.derived.empty();
    json["contrast"] = analysis::contrast_name(comparison.contrast);
    json["warnings"] = results::encode(comparison.warnings);
    return json;
}

Json gpu_json(const analysis::Run& run) {
    const auto& result = run.result;
    auto json = Json::object();
    json["machine"] = results::encode(result.platform.machine);
    json["address"] = result.device ? results::encode(result.device->address) : Json();
    json["file"] = run.file;
    json["source"] = name_of(result.source);
    return json;
}

Json surveyed_json(const analysis::Run& run, const results::Benchmark& benchmark) {
    auto json = gpu_json(run);
    json["benchmark"] = benchmark.name;
    return json;
}

Json gpus_json(const std::vector<const analysis::Run*>& runs) {
    return list_json(runs, [](const analysis::Run* run) { return gpu_json(*run); });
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

Json health_json(const analysis::GpuHealth& gpu) {
    const bool has_own_run = gpu.has_own_run();
    return {{"machine", gpu.machine},
            {"address", gpu.address.empty() ? Json() : Json(gpu.address)},
            {"health", health_name(gpu.health)},
            {"cause", cause_text(gpu)},
            {"file", has_own_run ? Json(gpu.run->file) : Json()},
            {"time", has_own_run ? results::encode(gpu.run->result.time) : Json()},
            {"stale_days", results::encode(gpu.stale_days)},
            {"warnings", results::encode(gpu.warnings)},
            {"differs", list_json(gpu.oddities,
                                  [](const auto& each) {
                                      return Json{{"name", each.name}, {"value", each.second}, {"usual", each.first}};
                                  })},
            {"not_judged", list_json(gpu.gaps, [](const auto& gap) {
                 return Json{{"benchmark", gap.benchmark}, {"reason", gap.reason}};
             })}};
}

Json survey_json(const analysis::Survey& survey) {
    return {{"judged_gpus", survey.judged_gpus},
            {"drain", survey.drain},
            {"unjudged", files_json(survey.unjudged)},
            {"unreadable", list_json(survey.unreadable,
                                     [](const auto& each) {
                                         return Json{{"file", each.file}, {"reason", each.problem}};
                                     })},
            {"failures", list_json(survey.failures,
                                   [](const analysis::Failure& each) {
                                       auto json = surveyed_json(*each.run, *each.benchmark);
                                       json["reason"] = each.benchmark->what_went_wrong();
                                       return json;
                                   })},
            {"outliers", list_json(survey.outliers, outlier_json)},
            {"gpus", list_json(survey.gpus, health_json)}};
}

Json shift_json(const analysis::Shift& shift) {
    return {{"benchmark", analysis::key_text(shift.key)},
            {"unit", shift.unit},
            {"gpus", shift.pairs},
            {"before", without_dust(shift.before)},
            {"after", without_dust(shift.after)},
            {"change_percent", results::rounded(100 * (shift.after / shift.before - 1))},
            {"change_ci95",
             Json::array({results::rounded(100 * (shift.ratio[0] - 1)), results::rounded(100 * (shift.ratio[1] - 1))})},
            {"verdict", outcome_name(shift.outcome)},
            {"worse", shift.worse && shift.outcome == analysis::Outcome::real}};
}

Json loss_json(const analysis::Loss& loss) {
    const auto& difference = *loss.difference;
    auto json = surveyed_json(*difference.other->runs.back(), difference.other->entry());
    json["unit"] = difference.other->unit();
    json["before"] = without_dust(difference.baseline->value);
    json["after"] = without_dust(difference.other->value);
    json["worse_percent"] = without_dust(100 * difference.worse_by());
    return json;
}

Json change_json(const analysis::Change& change) {
    return {{"gpus", change.pairs.size()},
            {"machines", change.machines},
            {"benchmarks", list_json(change.shifts, shift_json)},
            {"also_changed", list_json(change.side_changes,
                                       [](const auto& each) {
                                           return Json{{"name", each.what.name},
                                                       {"before", each.what.first},
                                                       {"after", each.what.second},
                                                       {"gpus", each.gpus}};
                                       })},
            {"worst", list_json(change.worst, loss_json)},
            {"above_limit", list_json(change.above_limit, loss_json)},
            {"faults", list_json(change.faults,
                                 [](const analysis::NewFault& each) {
                                     auto json = gpu_json(*each.run);
                                     json["message"] = each.message;
                                     return json;
                                 })},
            {"best", list_json(change.best, loss_json)},
            {"mended", list_json(change.repairs,
                                 [](const analysis::Repair& each) {
                                     auto json = gpu_json(*each.gpu->pools.back().runs.back());
                                     json["message"] = each.fault.message;
                                     return json;
                                 })},
            {"machines_worse", list_json(change.machine_losses,
                                         [](const analysis::MachineLoss& each) {
                                             return Json{{"machine", analysis::machine_name(*each.run)},
                                                         {"benchmark", analysis::key_text(each.key)},
                                                         {"gpus", each.gpus},
                                                         {"worse_percent", without_dust(100 * each.worse_by[0])}};
                                         })},
            {"came", gpus_json(change.came)},
            {"went", gpus_json(change.went)},
            {"fewer_gpus", list_json(change.shortfalls,
                                     [](const analysis::Shortfall& each) {
                                         return Json{{"machine", analysis::machine_name(*each.run)},
                                                     {"before", each.gpus_before},
                                                     {"after", each.gpus_after}};
                                     })},
            {"not_measured_again", gpus_json(change.unmeasured)},
            {"runs_disagree", gpus_json(change.unsteady)},
            {"not_compared", list_json(change.uncompared, [](const auto& each) {
                 return Json{{"benchmark", analysis::key_text(each.first)}, {"gpus", gpus_json(each.second)}};
             })}};
}

}  // namespace

void write_answers_json(const analysis::Answers& answers, const std::function<void(std::string_view)>& write) {
    // The comparisons are most of the text, so each group's are written as they are made.
    write("{\n  \"comparisons\": [");
    const char* separator = "\n";
    for (const auto& group : answers.change ? answers.change->pairs : answers.study) {
        std::string text;
        for (const auto& comparison : group.comparisons) {
            for (const auto& difference : comparison.differences) {
                text += std::exchange(separator, ",\n");
                text += "    " +
                        difference_json(comparison, difference).dump(-1, ' ', true, Json::error_handler_t::replace);
            }
        }
        write(text);
    }
    auto findings = Json::array();
    auto warnings = Json::array();
    for (const auto& group : answers.study) {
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
    Json rest = answers.survey ? survey_json(*answers.survey) : Json::object();
    if (answers.change) {
        rest["change"] = change_json(*answers.change);
    }
    rest["findings"] = nullptr;
    rest["warnings"] = std::move(warnings);
    rest["findings"] = std::move(findings);
    write("\n  ],");
    write(std::string_view(results::json_text(rest)).substr(1));
}

}  // namespace slotbench::report
