#include "slotbench/benchmarks/chaser.hpp"

#include <fmt/format.h>

#include <chase.spv.h>

#include "slotbench/benchmarks/sampling.hpp"

namespace slotbench::benchmarks {
namespace {

shared::ChaseReport* reports_in(const gpu::Buffer& buffer) {
    return reinterpret_cast<shared::ChaseReport*>(buffer.words());
}

void check_walk(const Walk& walk, const shared::ChaseReport& report) {
    const auto end_word = word_after(walk.chain, walk.start_position, walk.loads);
    if (report.rounds_plus_one != walk.loads / shared::loads_per_round + 1) {
        reject_work(fmt::format("a chase of {} loads was not completed", walk.loads));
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

gpu::Shader chase_shader(bool scalar_loads) {
    return {chase_spv, scalar_loads ? 0U : 1U};
}

std::uint64_t whole_rounds(std::uint64_t loads) {
    return std::max<std::uint64_t>(round_down(loads, shared::loads_per_round), shared::loads_per_round);
}

Chaser::Chaser(Session& session, const gpu::Buffer& chains)
    : session_(&session),
      reports_(session.allocate(Place::cached_host, gpu::Queue::max_timed_steps * sizeof(shared::ChaseReport))),
      kernel_(session.pipelines(), chase_shader(session.settings().scalar_loads), {&chains, &reports_}),
      workgroups_(session.is_software() ? 2 : 128) {}

std::uint32_t Chaser::next_workgroup() {
    constexpr std::uint32_t golden_step = 79;  // of 128: every run of calls is spread evenly
    last_workgroup_ = (last_workgroup_ + golden_step) % workgroups_;
    return last_workgroup_;
}

shared::ChaseArguments Chaser::expect(const Walk& walk) {
    const auto report = static_cast<std::uint32_t>(expected_.size());
    if (report >= gpu::Queue::max_timed_steps) {
        throw std::logic_error("too many walks for one submission");
    }
    reports_in(reports_)[report] = {};
    expected_.push_back(walk);
    return {walk.chain,
            static_cast<std::uint32_t>(walk.start_position % walk.chain.count),
            word_after(walk.chain, walk.start_position, 0),
            static_cast<std::uint32_t>(walk.loads / shared::loads_per_round),
            walk.warming,
            walk.workgroup,
            report,
            0};
}

gpu::Step Chaser::step(const Walk& walk) {
    return [this, arguments = expect(walk)](VkCommandBuffer commands) {
        kernel_.dispatch(commands, arguments, workgroups_);
    };
}

std::vector<double> Chaser::time(const std::vector<gpu::Step>& steps) {
    const auto walks = std::exchange(expected_, {});
    auto times_ns = session_->compute().time(steps);
    for (std::size_t index = 0; index < walks.size(); ++index) {
        check_walk(walks[index], reports_in(reports_)[index]);
    }
    return times_ns;
}

}  // namespace slotbench::benchmarks
