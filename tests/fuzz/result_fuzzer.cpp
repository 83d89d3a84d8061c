// Whatever reads as a result must compare and render in every format, and must survive being written and read again.
#include <cstdint>
#include <cstdlib>

#include "slotbench/report/exports.hpp"
#include "slotbench/report/fleet_screens.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/results/json.hpp"

namespace slotbench {
namespace {

/// Another slot of the same machine, so that the code which compares has something to do.
results::Result moved_to_chipset(results::Result result) {
    result.slot = results::Slot{.label = "other", .attachment = results::Attachment::chipset, .chipset_hops = 2};
    for (auto& benchmark : result.benchmarks) {
        if (benchmark.headline && benchmark.headline->value) {
            *benchmark.headline->value *= 2;
        }
    }
    return result;
}

void render_every_way(std::span<const analysis::Run> runs) {
    const auto study = analysis::study_of(runs);
    const auto survey = analysis::survey_of(runs);
    report::study_text({}, study, report::Detail::glance);
    report::study_text({}, study, report::Detail::all);
    const analysis::Answers answers{.study = analysis::study_of(runs),
                                    .change = analysis::change_between(runs.first(1), runs.last(1), 0.05),
                                    .survey = survey};
    report::write_answers_json(answers, [](std::string_view /*text*/) {});
    report::change_text({}, answers.change.value(), 0.05, true);
    report::survey_text({}, survey, true);
    const analysis::Records records{.runs = {runs.begin(), runs.end()}};
    report::html_report(records, study);
    report::markdown_report(study);
    report::csv_report(runs);
    report::prometheus_report(records);
    try {
        report::svg_charts(study, "all");
    } catch (const Error&) {
        return;  // There was nothing to draw.
    }
}

}  // namespace
}  // namespace slotbench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace slotbench;
    results::Result result;
    try {
        result = results::from_json({reinterpret_cast<const char*>(data), size});
    } catch (const Error&) {
        return 0;
    }
    if (results::from_json(results::to_json(result)) != result) {
        std::abort();
    }
    const std::vector<analysis::Run> runs{{"first.json", result}, {"second.json", moved_to_chipset(result)}};
    render_every_way(std::span(runs).first(1));
    render_every_way(runs);
    return 0;
}
