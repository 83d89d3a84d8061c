#include "other_use.hpp"

#include <algorithm>

#include "slotbench/host/process.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::suite {

results::OtherUse read_other_use(const host::GpuMonitor& monitor, gpu::Clock& clock) {
    results::OtherUse use{monitor.utilization_percent()};
    // The figure covers up to the last second, so it may still show a run of ours that has just ended.
    for (int look = 0; look < 11 && use.utilization_percent >= results::busy_utilization_percent; ++look) {
        host::throw_if_stopped();
        clock.sleep(host::Seconds(0.1));
        use.utilization_percent = monitor.utilization_percent();
    }
    if (use.utilization_percent >= results::busy_utilization_percent) {
        if (const auto traffic = monitor.link_gb_per_s()) {
            use.link_gb_per_s = results::rounded(*traffic);
        }
    }
    note_other_processes(monitor, use);
    return use;
}

void note_other_processes(const host::GpuMonitor& monitor, results::OtherUse& use) {
    const auto processes = monitor.other_processes();
    if (!processes) {
        return;
    }
    use.processes = std::max(use.processes.value_or(0), static_cast<std::uint32_t>(processes->size()));
    for (const auto& process : *processes) {
        use.another_slotbench = use.another_slotbench || process.name == "slotbench" || process.name == "slotbench.exe";
        if (!process.name.empty() && std::ranges::count(use.process_names, process.name) == 0) {
            use.process_names.push_back(process.name);
        }
    }
}

}  // namespace slotbench::suite
