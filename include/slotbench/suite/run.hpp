#pragma once

#include "slotbench/suite/cards.hpp"
#include "slotbench/suite/runner.hpp"

namespace slotbench::suite {

/// What the user asked of `run`.
struct Request {
    Plan plan;
    SlotClaims claims;
    std::optional<std::string> device;
    std::optional<std::string> numa;
    results::Expectations expected;
};

/// One result to make: a GPU, measured from one NUMA node.
struct Target {
    gpu::DeviceInfo device;
    std::optional<host::NumaNode> node;
    std::optional<std::string> label;  ///< from --slot
};

/// Throws Error(no_device) where the GPU that was meant cannot be had, and Error(limit_missed) for --expect-gpus.
std::vector<Target> choose_targets(const Machine& machine, const Request& request);

/// One for each node that --numa names.
std::vector<Target> targets_for(const Machine& machine, const gpu::DeviceInfo& device,
                                const std::optional<std::string>& numa);

/// What to say before measuring, a sentence each: why these GPUs were taken, and that the machine has others.
std::vector<std::string> remarks_on_choice(const Machine& machine, const Request& request,
                                           const std::vector<Target>& targets);

/// A warning with the likely cause for each card that this process was given and no driver offers.
std::vector<results::Warning> unseen_gpu_warnings(const Machine& machine);

/// The node to bind each run to, from --numa (a number or "all") or else the GPU's own. An empty entry is a run left
/// unbound, because the GPU's node is unknown or out of reach. Throws Error(bad_input) for a node that cannot be used.
std::vector<std::optional<host::NumaNode>> choose_numa_nodes(const std::optional<std::string>& choice,
                                                             std::optional<int> gpu_node,
                                                             const std::vector<host::NumaNode>& nodes);

struct Outcome {
    results::Result result;      ///< judged, with all that was measured
    std::optional<Error> error;  ///< what cut it short: a request to stop, a GPU that would not open, a failed save
    bool gpu_would_not_open = false;  ///< and may be at fault, which one that is merely in use is not
};

/// The observer gets judged results to save.
Outcome measure(const Machine& machine, const Request& request, const Target& target, Observer observer);

}  // namespace slotbench::suite
