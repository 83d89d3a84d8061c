#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "slotbench/analysis/conditions.hpp"
#include "slotbench/analysis/study.hpp"

// Before and after: each GPU against itself.

namespace slotbench::analysis {

/// One benchmark's answer over all the pairs that have it.
struct Shift {
    BenchmarkKey key;
    std::string unit;
    std::size_t pairs = 0;
    double before = 0;  ///< the geometric mean over the pairs
    double after = 0;
    results::Interval ratio{};  ///< the 95 % interval of after over before
    bool worse = false;         ///< the direction, whether or not the shift is real
    Outcome outcome = Outcome::within_noise;
};

/// A GPU's headline that got worse, or in Change::best better.
struct Loss {
    const Group* gpu = nullptr;
    const Difference* difference = nullptr;
};

/// Something other than a headline that changed, and on how many GPUs.
struct SideChange {
    Discrepancy what;
    std::size_t gpus = 0;
};

/// A fault that a GPU has now and did not have before.
struct NewFault {
    const Run* run = nullptr;
    std::string message;
};

/// A GPU that had a fault, and has none now though the same tests were made.
struct Repair {
    const Group* gpu = nullptr;
    results::Warning fault;
    const Difference* gain = nullptr;  ///< its largest, if any is beyond noise
};

/// A machine whose GPUs all lost in one benchmark. Each alone is within its noise, and a host's drift is shared, so
/// this is no proof.
struct MachineLoss {
    const Run* run = nullptr;
    BenchmarkKey key;
    std::size_t gpus = 0;
    results::Interval worse_by{};  ///< the least and the most
};

/// A machine that has lost GPUs, where a confined check cannot show which.
struct Shortfall {
    const Run* run = nullptr;  ///< its newest
    std::size_t gpus_before = 0;
    std::size_t gpus_after = 0;
};

struct Change {
    Study pairs;                ///< a group for each GPU: its pools before and after, and their one comparison
    std::size_t machines = 0;   ///< among the pairs
    std::vector<Shift> shifts;  ///< in the order run
    std::vector<SideChange> side_changes;     ///< by kind, and the most common first
    std::vector<Loss> worst;                  ///< each GPU's largest loss that is beyond its noise, the worst first
    std::vector<Loss> above_limit;            ///< each GPU's largest loss, if that is above the limit; the worst first
    std::vector<Loss> best;                   ///< each GPU's largest gain that is beyond its noise, the best first
    std::vector<MachineLoss> machine_losses;  ///< each machine's largest, the worst first
    std::vector<NewFault> faults;
    std::vector<Repair> repairs;
    std::vector<const Run*> unsteady;    ///< GPUs whose runs on one side disagree, so that the newest was taken alone
    std::vector<const Run*> came;        ///< measured only after
    std::vector<const Run*> went;        ///< measured only before, though the machine was measured again
    std::vector<const Run*> unmeasured;  ///< measured only before, with no sign that it is gone
    std::vector<Shortfall> shortfalls;
    /// For each benchmark, the GPUs that have a reliable headline of it before and none after, or the reverse.
    std::map<BenchmarkKey, std::vector<const Run*>> uncompared;

    [[nodiscard]] bool passes() const {
        return above_limit.empty() && faults.empty() && went.empty() && shortfalls.empty();
    }
};

/// One benchmark's differences, each with a number for its machine. `benchmarks` is how many are tested at once.
Shift shift_of(std::span<const std::pair<std::size_t, const Difference*>> pairs, std::size_t benchmarks);

/// `limit` is a share of the earlier value.
Change change_between(std::span<const Run> before, std::span<const Run> after, std::optional<double> limit = {});

/// The same for a run just made, against the last saved run of its slot alone. Nothing if there is none.
std::optional<Change> change_since_last_run(const Run& latest, std::span<const Run> saved);

}  // namespace slotbench::analysis
