#include "warm_up.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace slotbench::benchmarks {

WarmUp::WarmUp(gpu::Device& device, results::LoadKind loads, const Hooks& hooks)
    : clock_(&device.clock()),
      hooks_(&hooks),
      host_(allocate(device, Memory::host_readback, MiB)),
      vram_(allocate(device, Memory::vram, MiB)),
      chaser_(device, *vram_, loads),
      awaited_speed_gts_(hooks.best_link.speed_gts) {
    std::memset(host_->words(), 0, host_->size_bytes());  // word 0 is then a chain that leads to itself
}

double WarmUp::work() {
    gpu::Steps steps(copies_, {"warm-up copy", {gpu::Copy{host_.get(), vram_.get(), MiB}}});
    steps.push_back(chaser_.step("warm-up chase", {.chain = plain_chain(4, 4, false, 0), .loads = 4096}));
    const auto times = chaser_.time(steps);
    const auto copies_ns = times.all("warm-up copy");

    constexpr double copying_ns = 500'000;
    const double each_ns = std::accumulate(copies_ns.begin(), copies_ns.end(), 1.0) / static_cast<double>(copies_);
    copies_ = static_cast<std::size_t>(std::clamp(copying_ns / each_ns, 1.0, 32.0));
    return times.of("warm-up chase");
}

void WarmUp::wait_for_link() {
    const auto work_for = [&](double seconds) {
        for (const gpu::Stopwatch stopwatch(*clock_); stopwatch.elapsed().count() < seconds;) {
            work();
        }
    };
    const auto speed_gts = [&] { return hooks_->link_under_load().speed_gts; };
    work();
    auto speed = speed_gts();
    if (!speed || !awaited_speed_gts_) {
        work_for(ran_before_ ? 0.05 : 0.25);  // with no link state to watch, drivers get this long to react
    } else if (*speed < *awaited_speed_gts_) {
        for (const gpu::Stopwatch stopwatch(*clock_);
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
    for (const gpu::Stopwatch stopwatch(*clock_); stopwatch.elapsed().count() < (ran_before_ ? 0.02 : 0.25);) {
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
