#pragma once

#include "slotbench/results/machine_check.hpp"
#include "slotbench/suite/run.hpp"

namespace slotbench::suite {

/// What the user asked of `check`.
struct CheckRequest {
    bool quick = false;  ///< each GPU alone, and no more
    std::optional<std::string> device;
    std::optional<double> soak_s;
    results::Expectations expected;
};

struct CheckObserver {
    std::function<void(const std::string& what)> on_progress;
    /// Now and then, with the judged check as it stands. A bad riser can take the machine down.
    std::function<void(const results::MachineCheck&)> on_checkpoint;
};

/// Measures every GPU that was asked for, whatever becomes of the others, and returns the judged check. On a request to
/// stop it returns what was finished. Throws Error(no_device) if there is no GPU, Error(bad_input) for a bad --device.
results::MachineCheck check_machine(const Machine& machine, const CheckRequest& request, const CheckObserver& observer);

}  // namespace slotbench::suite
