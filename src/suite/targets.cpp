// Which GPUs a run measures, and from which NUMA nodes.
#include <fmt/ranges.h>

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/gpu/choose_devices.hpp"
#include "slotbench/suite/run.hpp"

namespace slotbench::suite {
namespace {

bool is_unseen(const Card& card) {
    return card.access != Access::offered && !card.owner;
}

void require_gpu_count(const Machine& machine, std::uint32_t expected) {
    const auto found = gpu::discrete_devices(machine.devices).size();
    if (found != expected) {
        std::string unseen;
        for (const auto& card : machine.cards) {
            unseen +=
                is_unseen(card) ? fmt::format(" PCI also shows {}: check its driver.", card.address.value_or("")) : "";
        }
        throw Error(ExitCode::limit_missed,
                    fmt::format("--expect-gpus {} is not met: the drivers offer {} discrete GPU{}.{}", expected, found,
                                found == 1 ? "" : "s", unseen.empty() ? " PCI shows no others." : unseen));
    }
}

std::string unseen_card_text(const Card& card) {
    return fmt::format("PCI shows GPU {} at {} [{}], but no driver offers it. {}.", card.gpu_index.value_or(0),
                       card.address.value_or(""), card.id.value_or(""), card.unusable_because);
}

/// With no --device, measuring a lesser GPU in place of one whose driver is missing would mislead.
void require_each_model_offered(const Machine& machine, const std::vector<Card>& cards) {
    for (const auto& card : cards) {
        if (card.api == gpu::Api::cuda && card.access != Access::offered &&
            std::ranges::count(cards, Access::offered, &Card::access) == 0) {
            throw Error(ExitCode::no_device,
                        fmt::format("{} cannot be used through CUDA: {}.", card.name, card.unusable_because));
        }
        if (is_unseen(card) && (!machine.bus->facts(card.address.value_or("")).driver ||
                                std::ranges::count(machine.devices, card.id, &results::Device::id) == 0)) {
            throw Error(ExitCode::no_device,
                        unseen_card_text(card) + " To measure another device anyway, name it with --device.");
        }
    }
}

bool leaves_choice_to_us(const Request& request) {
    return !request.device || request.device == "all";
}

std::vector<gpu::DeviceInfo> default_devices(const Machine& machine, const Request& request) {
    const auto confinement = confine(machine);
    if (!request.device) {
        require_each_model_offered(machine, confinement.cards);
    }
    if (machine.why_no_devices) {
        throw Error(*machine.why_no_devices);
    }
    if (confinement.variable.empty()) {
        return gpu::choose_devices(machine.devices, request.device);
    }
    std::vector<gpu::DeviceInfo> allowed;
    std::ranges::copy_if(confinement.cards, std::back_inserter(allowed),
                         [](const Card& card) { return card.access == Access::offered; });
    if (allowed.empty()) {
        throw Error(ExitCode::no_device, confinement.sentence() + " " +
                                             (confinement.cards.empty() ? "Unset it, or name a GPU with --device."
                                                                        : unseen_card_text(confinement.cards.front())));
    }
    return gpu::choose_devices(allowed, request.device);
}

std::vector<gpu::DeviceInfo> named_devices(const Machine& machine, const std::string& list) {
    std::vector<gpu::DeviceInfo> devices;
    for (const auto& card : cards_named(machine, list, Numbering::as_devices_lists)) {
        if (card.access != Access::offered) {
            throw Error(ExitCode::no_device,
                        is_unseen(card) ? unseen_card_text(card)
                                        : fmt::format("{} cannot be used: {}.", card.name, card.unusable_because));
        }
        devices.push_back(card);
    }
    return devices;
}

}  // namespace

std::vector<results::Warning> unseen_gpu_warnings(const Machine& machine) {
    std::vector<results::Warning> warnings;
    for (const auto& card : confine(machine).cards) {
        if (is_unseen(card)) {
            warnings.push_back({"gpu_unseen", unseen_card_text(card)});
        }
    }
    return warnings;
}

std::vector<Target> targets_for(const Machine& machine, const gpu::DeviceInfo& device,
                                const std::optional<std::string>& numa) {
    const auto* card = machine.on_pci(device);
    const auto gpu_node = card != nullptr ? machine.bus->facts(card->address).numa_node : std::nullopt;
    std::vector<Target> targets;
    for (const auto& node : choose_numa_nodes(numa, gpu_node, machine.nodes)) {
        targets.push_back({device, node});
    }
    return targets;
}

std::vector<Target> choose_targets(const Machine& machine, const Request& request) {
    if (request.expected.gpus) {
        require_gpu_count(machine, *request.expected.gpus);
    }
    const auto devices = leaves_choice_to_us(request) ? default_devices(machine, request)
                                                      : named_devices(machine, request.device.value_or(""));
    std::vector<Target> targets;
    for (const auto& device : devices) {
        for (auto& target : targets_for(machine, device, request.numa)) {
            // One name for several slots would make them one slot to `compare`.
            const auto& label = request.claims.label;
            target.label = label && devices.size() > 1
                               ? fmt::format("{}-gpu{}", *label, device.gpu_index.value_or(device.index))
                               : label;
            targets.push_back(target);
        }
    }
    return targets;
}

std::vector<std::string> remarks_on_choice(const Machine& machine, const Request& request,
                                           const std::vector<Target>& targets) {
    std::vector<std::string> remarks;
    const auto confinement = confine(machine);
    if (leaves_choice_to_us(request) && !confinement.variable.empty()) {
        remarks.push_back(confinement.sentence());
    }
    std::vector<gpu::DeviceInfo> devices;
    std::ranges::transform(targets, std::back_inserter(devices), &Target::device);
    if (const auto remark = remark_on_api(machine, devices); !remark.empty()) {
        remarks.push_back(remark);
    }
    if (const auto wsl = machine.wsl_remark(); !wsl.empty()) {
        remarks.push_back(wsl);
    }
    const auto& first = targets.front().device;
    if (!request.device && confinement.cards.size() > 1) {
        remarks.push_back(fmt::format(
            "This measures GPU {} ({}), one of {}. `slotbench check` checks them all, and --device chooses another.",
            first.gpu_index.value_or(0), first.address.value_or(first.name), confinement.cards.size()));
    }
    const auto list = request.device.value_or("");
    for (const auto name : split(list, ',')) {
        const auto index = parse_integer<std::size_t>(trim(name));
        if (index && *index < machine.devices.size() && machine.cards.size() > 1 &&
            machine.devices[*index].gpu_index != index) {
            const auto& device = machine.devices[*index];
            remarks.push_back(
                fmt::format("--device {} is {} at {}, as `slotbench devices` counts. `check` and nvidia-smi count "
                            "otherwise, so an address is safer.",
                            *index, device.name, device.address.value_or("no PCI address")));
        }
    }
    return remarks;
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
