// Which GPUs a run measures, and from which NUMA nodes.
#include <fmt/ranges.h>

#include "slotbench/base/text.hpp"
#include "slotbench/gpu/choose_devices.hpp"
#include "slotbench/suite/run.hpp"

namespace slotbench::suite {
namespace {

void require_gpu_count(const Machine& machine, std::uint32_t expected) {
    const auto found = gpu::discrete_devices(machine.devices).size();
    if (found != expected) {
        std::string unseen;
        for (const auto& gpu : unseen_gpus(machine)) {
            unseen += fmt::format(" PCI also shows {}: check its driver.", gpu.address);
        }
        throw Error(ExitCode::limit_missed,
                    fmt::format("--expect-gpus {} is not met: the drivers offer {} discrete GPU{}.{}", expected, found,
                                found == 1 ? "" : "s", unseen.empty() ? " PCI shows no others." : unseen));
    }
}

}  // namespace

std::vector<Target> choose_targets(const Machine& machine, const Request& request) {
    if (request.expected.gpus) {
        require_gpu_count(machine, *request.expected.gpus);
    }
    if (const auto unseen = unseen_gpu_warnings(machine); !request.device && !unseen.empty()) {
        throw Error(ExitCode::no_device,
                    unseen.front().message + " To measure another device anyway, name it with --device.");
    }
    if (machine.why_no_devices) {
        throw Error(*machine.why_no_devices);
    }
    std::vector<Target> targets;
    for (const auto& device : gpu::choose_devices(machine.devices, request.device)) {
        const auto* card = machine.on_pci(device);
        const auto gpu_node = card != nullptr ? machine.bus->facts(card->address).numa_node : std::nullopt;
        for (const auto& node : choose_numa_nodes(request.numa, gpu_node, machine.nodes)) {
            targets.push_back({device, node});
        }
    }
    return targets;
}

std::vector<std::optional<host::NumaNode>> choose_numa_nodes(const std::optional<std::string>& choice,
                                                             std::optional<int> gpu_node,
                                                             const std::vector<host::NumaNode>& nodes) {
    const bool all = choice == "all";
    const auto wanted = choice ? parse_integer<int>(*choice) : gpu_node;
    std::vector<std::optional<host::NumaNode>> chosen;
    std::vector<int> usable;
    for (const auto& node : nodes) {
        // It is the memory's place that is being chosen, so a node without CPUs will do.
        if (node.has_memory) {
            usable.push_back(node.id);
        }
        const bool near_gpu = !choice && !node.cpus.empty();
        if ((all || wanted == node.id) && (node.has_memory || near_gpu)) {
            chosen.emplace_back(node);
        }
    }
    if (chosen.empty() && choice) {
        throw Error(ExitCode::bad_input,
                    fmt::format("--numa {} names no node whose memory this process may use. Choose from: {}, all.",
                                *choice, fmt::join(usable, ", ")));
    }
    if (chosen.empty()) {
        chosen.emplace_back();
    }
    return chosen;
}

}  // namespace slotbench::suite
