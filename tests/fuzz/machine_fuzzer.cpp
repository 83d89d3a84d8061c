// Whatever reads as a machine's check must survive being written and read again, must be judged alike twice, and must
// render in every format, alone and as one of a fleet.
#include <cstdint>
#include <cstdlib>

#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/report/check_text.hpp"
#include "slotbench/report/exports.hpp"
#include "slotbench/report/fleet_screens.hpp"
#include "slotbench/report/formats.hpp"
#include "slotbench/results/json.hpp"

namespace slotbench {
namespace {

void render_check(const analysis::Records& records) {
    report::check_html(records, {});
    report::check_markdown(records, {});
    report::csv_report(records.runs);
    report::prometheus_report(records);
}

/// Three machines are the fewest that are held to each other.
void render_as_fleet(const analysis::Records& records) {
    std::vector<analysis::Run> fleet;
    for (const char* machine : {"a", "b", "c"}) {
        for (const auto& run : records.runs) {
            fleet.emplace_back(run).result.platform.machine = machine;
        }
    }
    report::survey_text({}, analysis::survey_of(fleet, records.checks), true);
    report::change_text({}, analysis::change_between(fleet, fleet, 0.05), 0.05, true);
}

}  // namespace
}  // namespace slotbench

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace slotbench;
    results::SavedFile saved;
    analysis::Records records;
    try {
        saved = results::parse_saved_file({reinterpret_cast<const char*>(data), size});
        records = analysis::records_of("machine.json", saved);
    } catch (const Error&) {
        return 0;
    }
    const auto* check = std::get_if<results::MachineCheck>(&saved);
    if (check == nullptr) {
        return 0;
    }
    const auto once = analysis::judged(*check);
    if (results::parse_saved_file(results::to_json(*check)) != saved ||
        results::to_json(analysis::judged(once)) != results::to_json(once)) {
        std::abort();
    }
    report::check_text(once, {}, true);
    render_check(records);
    render_as_fleet(records);
    return 0;
}
