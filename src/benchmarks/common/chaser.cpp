#include "chaser.hpp"

#include <fmt/format.h>

namespace slotbench::benchmarks {
namespace {

/// Null for a command that walks no chain.
shared::ChaseArguments* walk_in(gpu::Command& command) {
    const auto find = [](auto& arguments) -> shared::ChaseArguments* {
        if constexpr (requires { arguments.chase; }) {
            return &arguments.chase;
        } else if constexpr (requires { arguments.report; }) {
            return &arguments;
        } else {
            return nullptr;
        }
    };
    auto* dispatch = std::get_if<gpu::Dispatch>(&command);
    return dispatch != nullptr ? std::visit(find, dispatch->kernel) : nullptr;
}

void check_walk(const shared::ChaseArguments& walk, const shared::ChaseReport& report) {
    const auto loads = std::uint64_t{walk.rounds} * shared::loads_per_round;
    const auto end_word = word_after(walk.chain, walk.start_position, loads);
    if (report.rounds_plus_one != walk.rounds + 1) {
        reject_work(fmt::format("a chase of {} loads was not completed", loads));
    }
    if (report.end_word != end_word) {
        reject_work(
            fmt::format("a chase ended on word {} where the host's walk ends on {}", report.end_word, end_word));
    }
    if (walk.warming == shared::warm_whole_lap && report.warming_sum != sum_of_lap(walk.chain)) {
        reject_work("the lap that warms the caches gave a wrong checksum");
    }
}

}  // namespace

shared::ChaseArguments arguments_for(const Walk& walk) {
    return {.chain = walk.chain,
            .start_position = static_cast<std::uint32_t>(walk.start_position % walk.chain.count),
            .start_word = word_after(walk.chain, walk.start_position, 0),
            .rounds = static_cast<std::uint32_t>(walk.loads / shared::loads_per_round),
            .warming = walk.warming,
            .workgroup = walk.workgroup};
}

std::uint64_t whole_rounds(std::uint64_t loads) {
    return std::max<std::uint64_t>(round_down(loads, shared::loads_per_round), shared::loads_per_round);
}

Chaser::Chaser(gpu::Device& device, const gpu::Buffer& chains, results::LoadKind loads)
    : queue_(&device.compute()),
      chains_(&chains),
      reports_(allocate(device, Memory::host_readback, gpu::Queue::max_timed_steps * sizeof(shared::ChaseReport))),
      variant_(variant_for(loads)),
      workgroups_(device.info().is_software() ? 2 : 128) {
    device.load_kernel(shared::ChaseArguments{}, variant_);
}

std::uint32_t Chaser::next_workgroup() {
    constexpr std::uint32_t golden_step = 79;  // of 128: every run of calls is spread evenly
    last_workgroup_ = (last_workgroup_ + golden_step) % workgroups_;
    return last_workgroup_;
}

gpu::Step Chaser::step(std::string_view name, const Walk& walk) const {
    return {name, {gpu::Dispatch{arguments_for(walk), {chains_, reports()}, workgroups_, variant_}}};
}

gpu::StepTimes Chaser::time(gpu::Steps steps) {
    if (steps.size() > gpu::Queue::max_timed_steps) {
        throw std::logic_error("too many walks for one submission");
    }
    auto* reports = reinterpret_cast<shared::ChaseReport*>(reports_->words());
    std::vector<const shared::ChaseArguments*> walks;
    for (auto& step : steps) {
        if (auto* walk = walk_in(step.commands.front())) {
            walk->report = static_cast<std::uint32_t>(walks.size());
            reports[walk->report] = {};
            walks.push_back(walk);
        }
    }
    auto times = queue_->time(steps);
    for (const auto* walk : walks) {
        check_walk(*walk, reports[walk->report]);
    }
    return times;
}

}  // namespace slotbench::benchmarks
