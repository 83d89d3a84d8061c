// The input's lines are an event as the user writes it, the format of the PMU's term `event`, and its CPU mask.
#include <cstdlib>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/host/perf_events.hpp"
#include "support/temporary_folder.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace slotbench;
    static const slotbench::testing::TemporaryFolder sysfs;
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    host::known_probe_event(host::parse_cpu_model(text));
    auto lines = split(text, '\n');
    lines.resize(3);
    try {
        const auto event = host::parse_event_name(lines[0]);
        const host::Path pmu = "bus/event_source/devices/pmu_0";
        sysfs.write(pmu / "type", "7");
        sysfs.write(pmu / "format/event", std::string(lines[1]));
        sysfs.write(pmu / "cpumask", std::string(lines[2]));
        if (event.terms.empty() || host::encode_event(event, sysfs.path()).at(0).type != 7) {
            std::abort();
        }
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
