#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/result.hpp"
#include "slotbench/results/together.hpp"

// What `slotbench check` saves: the facts of a whole machine, and the verdicts that follow from them.

namespace slotbench::results {

/// A reader of version 1 would take this file for a host-to-host result, so it has a version of its own.
inline constexpr std::uint32_t machine_schema_version = 2;

/// From best to worst. `inconclusive`: no fault was found, but something could not be judged.
enum class Verdict { unknown, ok, warning, inconclusive, fault };
constexpr auto names(Verdict /*tag*/) {
    using enum Verdict;
    return Names<Verdict, 4>{{{ok, "ok"}, {warning, "warning"}, {inconclusive, "inconclusive"}, {fault, "fault"}}};
}

struct CheckedGpu {
    std::string address;
    Verdict verdict = Verdict::unknown;
    std::vector<Warning> warnings;
    std::optional<Result> result;
    std::optional<std::uint32_t> index;
    std::string name;
    std::optional<std::string> uuid;
    Status status = Status::measured;
    std::string reason;
    std::optional<Slot> slot;

    bool operator==(const CheckedGpu&) const = default;
    static void fields(auto& self, auto&& field) {
        field("address", self.address, "The GPU's PCI address", Presence::required);
        field("index", self.index, "Its number, as nvidia-smi has it");
        field("name", self.name, "Its model");
        field("uuid", self.uuid, "As nvidia-smi prints it; saved only with --identify", Presence::if_set);
        field("status", self.status, "failed if it would not open; skipped if it was not tried");
        field("reason", self.reason, "Why it has no result", Presence::if_set);
        field("slot", self.slot, "Where it sits, for a GPU that has no result to say so", Presence::if_set);
        field("verdict", self.verdict, "The worst that its warnings amount to");
        field("warnings", self.warnings, "All that was found of this GPU and its path");
        field("result", self.result, "What `run` would save; null if the GPU could not be opened");
    }
};

struct MachineCheck {
    std::uint32_t schema_version = machine_schema_version;
    std::string kind = "machine";
    Verdict verdict = Verdict::unknown;
    std::string summary;
    Source source = Source::measured;
    Tool tool;
    std::optional<std::string> time;
    Platform platform;
    std::vector<CheckedGpu> gpus;
    std::vector<SharedLink> shared_links;
    std::optional<SharedLink> all_at_once;
    std::vector<PeerCopy> peers;
    std::optional<std::uint64_t> pairs_possible;
    std::vector<Dropout> dropouts;
    std::optional<double> together_s;
    std::vector<Warning> warnings;
    Expectations expected;
    bool finished = true;
    std::uint64_t gpus_on_machine = 0;
    std::uint64_t gpus_allowed = 0;
    std::string confined_by;
    std::vector<PciDevice> cpu_slots;

    bool operator==(const MachineCheck&) const = default;
    static void fields(auto& self, auto&& field) {
        field("schema_version", self.schema_version, "The version of this format", Presence::required);
        field("kind", self.kind, "Always machine", Presence::required);
        field("verdict", self.verdict, "The worst verdict of any GPU, or of the machine as a whole");
        field("summary", self.summary, "One line, fit for a drain reason");
        field("source", self.source, "Measured here, or simulated");
        field("tool", self.tool, "What wrote the file");
        field("time", self.time, "When the check began, in UTC (RFC 3339)");
        field("platform", self.platform, "The machine");
        field("expected", self.expected, "What the user required of the machine");
        field("finished", self.finished, "False if it was stopped, or saved on the way");
        field("gpus_on_machine", self.gpus_on_machine, "All that PCI or a driver shows");
        field("gpus_allowed", self.gpus_allowed, "Those that CUDA_VISIBLE_DEVICES and its kin left to this process");
        field("confined_by", self.confined_by, "The variable that kept the check from the rest", Presence::if_set);
        field("cpu_slots", self.cpu_slots, "The CPU's ports and what is in them, if a GPU could do better",
              Presence::if_set);
        field("gpus", self.gpus, "Every GPU that was to be checked", Presence::required);
        field("shared_links", self.shared_links, "The links that carry more than one GPU");
        field("all_at_once", self.all_at_once, "The same for all GPUs, with no address", Presence::if_set);
        field("peers", self.peers, "Copies between each ordered pair of GPUs");
        field("pairs_possible", self.pairs_possible, "The number of pairs, if a sample was measured", Presence::if_set);
        field("dropouts", self.dropouts, "What went wrong while the GPUs worked together", Presence::if_set);
        field("together_s", self.together_s, "How long the links and the pairs took to measure", Presence::if_set);
        field("warnings", self.warnings, "What was found of the machine as a whole");
    }
};

/// Without the host's name and the GPUs' UUIDs, which are saved only on request.
Result without_identity(Result result);
MachineCheck without_identity(MachineCheck check);

}  // namespace slotbench::results
