#include "slotbench/suite/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "slotbench/analysis/judge/together.hpp"
#include "slotbench/analysis/judge/verdict.hpp"
#include "slotbench/host/clocks.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/suite/together.hpp"
#include "slotbench/topology/device_kinds.hpp"
#include "slotbench/topology/known_ids.hpp"

namespace slotbench::suite {
namespace {

using results::CheckedGpu;
using results::MachineCheck;
using results::Status;

Request request_for_one_card(std::optional<double> soak_s) {
    Request request;
    request.plan.benchmarks = select_benchmarks(
        {analysis::checked_latency, analysis::checked_upload, analysis::checked_download}, soak_s.has_value());
    request.plan.options.quick = true;
    request.plan.options.precision_percent = benchmarks::coarse_precision_percent;
    request.plan.options.soak_s = soak_s;
    request.plan.seed = std::random_device{}();
    return request;
}

/// The card as it stands in the file until it has been measured.
CheckedGpu entry_for(const Machine& machine, const Card& card) {
    CheckedGpu gpu{.address = card.address.value_or(""),
                   .index = card.gpu_index,
                   .name = card.name,
                   .uuid = card.uuid,
                   .status = card.access == Access::dead ? Status::failed : Status::skipped,
                   .reason = card.access == Access::offered ? "The check was stopped first" : card.unusable_because};
    if (card.access != Access::offered) {
        results::Result idle;
        SlotWatch(machine, card).describe(idle);
        gpu.slot = idle.slot;
    }
    return gpu;
}

class MachineChecker {
public:
    MachineChecker(const Machine& machine, const CheckObserver& observer, MachineCheck& check)
        : machine_(&machine), observer_(&observer), check_(&check) {}

    void measure_alone(const Target& target, CheckedGpu& gpu, std::optional<double> soak_s) {
        measure_once(target, gpu, soak_s);
        // A few errors in a fraction of a second may be a link's waking up, or a steady stream. Longer load tells.
        constexpr double second_look_s = 10;
        if (gpu.result && soak_s.value_or(0) < second_look_s && analysis::has_too_few_errors_to_judge(*gpu.result) &&
            !host::stop_request()) {
            measure_once(target, gpu, second_look_s);
        }
    }

    /// At most every two seconds, or the time spent on saving would grow with the square of the number of GPUs.
    void checkpoint() {
        if (since_checkpoint_.elapsed().count() >= 2) {
            observer_->on_checkpoint(analysis::judged(*check_));
            since_checkpoint_ = {};
        }
    }

private:
    void measure_once(const Target& target, CheckedGpu& gpu, std::optional<double> soak_s) {
        std::string step;
        const auto begin = [&](std::string_view benchmark, std::size_t /*index*/) {
            step = fmt::format("{}: {}", analysis::name_of_gpu(gpu), benchmark);
            observer_->on_progress(step);
        };
        const auto keep = [&](const results::Result& so_far) {
            gpu.result = so_far;
            gpu.status = Status::measured;
            gpu.reason.clear();
            gpu.slot.reset();
            checkpoint();
        };
        const auto [result, error, would_not_open] =
            measure(*machine_, request_for_one_card(soak_s), target,
                    {begin, [&](const std::string& detail) { observer_->on_progress(step + ", " + detail); }, keep});
        if (error && !gpu.result && !host::stop_request()) {
            gpu.status = would_not_open ? Status::failed : Status::skipped;
            gpu.reason = error->what();
            gpu.slot = result.slot;
        }
    }

    const Machine* machine_;
    const CheckObserver* observer_;
    MachineCheck* check_;
    host::Stopwatch since_checkpoint_;
};

/// The CPU's ports and what is in them. Reading them takes time and wakes devices, so it is done only where some GPU
/// could go faster than its path lets it.
std::vector<results::PciDevice> read_cpu_slots(const Machine& machine, const MachineCheck& check) {
    const auto is_held_back = [](const CheckedGpu& gpu) {
        return gpu.result && gpu.result->slot && gpu.result->slot->attachment != results::Attachment::virtual_machine &&
               analysis::healthy_ceiling_of(*gpu.result).is_slower_than(gpu.result->slot->link.card_max);
    };
    const auto is_cpu_port = [](const results::PciDevice* port) {
        return port != nullptr && !port->parent && topology::look_up_id(port->id).role == topology::Role::cpu_port;
    };
    if (std::ranges::none_of(check.gpus, is_held_back)) {
        return {};
    }
    std::vector<results::PciDevice> found;
    for (auto device : machine.tree.devices) {
        if (is_cpu_port(&device) || is_cpu_port(machine.tree.find(device.parent.value_or("")))) {
            if (!machine.bus->is_asleep(device.address) || !device.parent) {
                machine.bus->read_links(device);
            }
            const bool is_card = topology::look_up_id(device.id).role == topology::Role::card_upstream;
            device.name = topology::kind_name(is_card ? topology::Kind::gpu : topology::kind_of(device));
            found.push_back(device);
        }
    }
    return found;
}

std::vector<Card> cards_to_check(const Machine& machine, const CheckRequest& request, MachineCheck& check) {
    const auto confinement = confine(machine);
    check.gpus_on_machine = machine.cards.size();
    check.gpus_allowed = confinement.cards.size();
    if (request.device && request.device != "all") {
        return cards_named(machine, *request.device, Numbering::as_nvidia_smi);
    }
    check.confined_by = confinement.variable;
    // With no card to measure there is still a verdict if some are missing: a job's only card may have left PCI.
    if (confinement.cards.empty() && request.expected.gpus.value_or(0) <= machine.cards.size()) {
        if (!machine.cards.empty()) {
            throw Error(ExitCode::no_device, confinement.sentence() + " There is nothing to check.");
        }
        const auto wsl = machine.wsl_remark();
        throw Error(ExitCode::no_device, "this machine has no graphics card on PCIe, so there is nothing to check. " +
                                             (wsl.empty() ? "`slotbench devices` lists what it has." : wsl));
    }
    return confinement.cards;
}

/// Another program's load would spoil the figures of every GPU near it, and a broken card would get its peers blamed.
bool is_fit_for_company(const results::Result& result) {
    const auto shows_busy = [](const std::vector<results::Warning>& warnings) {
        return std::ranges::any_of(warnings, [](const results::Warning& warning) {
            return warning.code == "gpu_busy" && warning.severity != results::Severity::note;
        });
    };
    return !analysis::has_misbehaved(result) && !shows_busy(result.warnings) &&
           std::ranges::none_of(result.benchmarks, shows_busy, &results::Benchmark::warnings);
}

/// Figures and faults of the tests together are filed by address, so they would go to the wrong one of two such cards.
bool cannot_be_told_apart(const Card& card, const std::vector<Card>& cards) {
    return !card.address &&
           std::ranges::any_of(cards, [&](const Card& other) { return !other.address && other.index != card.index; });
}

void check_together(const Machine& machine, const std::vector<Card>& cards, const CheckObserver& observer,
                    MachineCheck& check) {
    std::vector<Participant> fit;
    std::vector<std::string> left_out;
    for (std::size_t index = 0; index < cards.size(); ++index) {
        const auto& result = check.gpus[index].result;
        const auto* upload =
            result && is_fit_for_company(*result) ? result->measured(analysis::checked_upload) : nullptr;
        if (cannot_be_told_apart(cards[index], cards)) {
            left_out.push_back(analysis::name_of_gpu(check.gpus[index]));
        } else if (upload != nullptr && upload->headline) {
            fit.push_back({targets_for(machine, cards[index], std::nullopt).front(), check.gpus[index].address,
                           upload->headline->value.value_or(0)});
        }
    }
    if (!left_out.empty()) {
        check.dropouts.push_back({std::nullopt, results::PeerFailure::other,
                                  "the driver gives no PCI address for " + analysis::listed(left_out)});
    }
    try {
        measure_together(machine, fit, check, [&](const std::string& step) {
            observer.on_checkpoint(analysis::judged(check));  // any of these steps may take the machine down
            observer.on_progress(step);
        });
    } catch (const Stopped&) {
        // What was finished is kept.
    }
}

}  // namespace

MachineCheck check_machine(const Machine& machine, const CheckRequest& request, const CheckObserver& observer) {
    const auto stamp = results::begin_result();
    MachineCheck check{.tool = stamp.tool,
                       .time = stamp.time,
                       .platform = machine.platform,
                       .expected = request.expected,
                       .finished = false};
    const auto cards = cards_to_check(machine, request, check);
    if (machine.simulated || std::ranges::any_of(cards, &Card::simulated)) {
        check.source = results::Source::simulated;
    }
    for (const auto& card : cards) {
        check.gpus.push_back(entry_for(machine, card));
    }

    MachineChecker checker(machine, observer, check);
    for (std::size_t index = 0; index < cards.size() && !host::stop_request(); ++index) {
        if (cards[index].access == Access::offered) {
            checker.measure_alone(targets_for(machine, cards[index], std::nullopt).front(), check.gpus[index],
                                  request.soak_s);
        }
    }
    if (!request.quick && !host::stop_request()) {
        check_together(machine, cards, observer, check);
    }
    check.cpu_slots = read_cpu_slots(machine, check);
    check.finished = !host::stop_request();
    return analysis::judged(std::move(check));
}

}  // namespace slotbench::suite
