#include "slotbench/benchmarks/warm_up.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "slotbench/base/sizes.hpp"

namespace slotbench::benchmarks {

WarmUp::WarmUp(Session& session)
    : session_(&session),
      host_(session.allocate(Place::cached_host, MiB)),
      vram_(session.allocate(Place::vram, MiB)),
      chaser_(session, vram_),
      awaited_speed_gts_(session.surroundings().best_link.speed_gts) {
    std::memset(host_.words(), 0, host_.size_bytes());  // word 0 is then a chain that leads to itself
}

double WarmUp::work() {
    const gpu::Step copy = [&](VkCommandBuffer commands) { gpu::record_copy(commands, host_, vram_, {0, 0, MiB}); };
    std::vector<gpu::Step> steps(copies_, copy);
    steps.push_back(chaser_.step({.chain = plain_chain(4, 4, false, 0), .loads = 4096}));
    const auto times_ns = chaser_.time(steps);

    constexpr double copying_ns = 500'000;
    const double each_ns = std::accumulate(times_ns.begin(), times_ns.end() - 1, 1.0) / static_cast<double>(copies_);
    copies_ = static_cast<std::size_t>(std::clamp(copying_ns / each_ns, 1.0, 32.0));
    return times_ns.back();
}

void WarmUp::wait_for_link() {
    const auto work_for = [&](double seconds) {
        for (const host::Stopwatch stopwatch; stopwatch.elapsed().count() < seconds;) {
            work();
        }
    };
    const auto speed_gts = [&] { return session_->surroundings().link_under_load().speed_gts; };
    work();
    auto speed = speed_gts();
    if (!speed || !awaited_speed_gts_) {
        work_for(ran_before_ ? 0.05 : 0.25);  // with no link state to watch, drivers get this long to react
    } else if (*speed < *awaited_speed_gts_) {
        for (const host::Stopwatch stopwatch;
             speed && *speed < *awaited_speed_gts_ && stopwatch.elapsed().count() < 1;) {
            work_for(0.01);
            speed = speed_gts();
        }
        awaited_speed_gts_ = speed;  // a link that stays slow is waited for only once
        work_for(0.05);              // a GPU whose link idled has clocks that are still climbing
    }
    speed_gts();
}

void WarmUp::wait_for_clocks() {
    constexpr std::size_t steady_rounds = 5;
    constexpr double steady_within = 1.02;
    std::vector<double> recent;
    for (const host::Stopwatch stopwatch; stopwatch.elapsed().count() < (ran_before_ ? 0.02 : 0.25);) {
        recent.push_back(work());
        if (recent.size() == steady_rounds) {
            if (std::ranges::max(recent) <= steady_within * std::ranges::min(recent)) {
                return;
            }
            recent.erase(recent.begin());
        }
    }
}

void WarmUp::run() {
    wait_for_link();
    wait_for_clocks();
    ran_before_ = true;
}

}  // namespace slotbench::benchmarks
