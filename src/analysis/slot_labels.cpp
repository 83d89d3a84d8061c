#include "slotbench/analysis/slot_labels.hpp"

#include <map>

#include "slotbench/analysis/identity.hpp"

namespace slotbench::analysis {

LabelHistory label_history(const results::Result& latest, std::span<const Run> saved) {
    // A slot is its ports, whichever card is in it and whatever the bus numbers are today.
    const auto slot_of = [](const results::Result& result) {
        auto position = position_of(result);
        if (position.ports.size() > 1) {
            position.address.clear();
        }
        return position;
    };
    const auto newer_of = [](const Run* known, const Run* run) {
        return known == nullptr || time_of(run->result) > time_of(known->result) ? run : known;
    };
    std::map<Position, const Run*> last_runs;
    for (const auto& run : saved) {
        if (run.result.slot && run.result.source == latest.source && machine_of(run.result) == machine_of(latest)) {
            auto& last = last_runs[slot_of(run.result)];
            last = newer_of(last, &run);
        }
    }
    LabelHistory history;
    for (const auto& [slot, run] : last_runs) {
        if (slot == slot_of(latest)) {
            history.same_slot = run;
        } else if (slot_name(run->result) == slot_name(latest)) {
            history.same_label = newer_of(history.same_label, run);
        }
    }
    return history;
}

}  // namespace slotbench::analysis
