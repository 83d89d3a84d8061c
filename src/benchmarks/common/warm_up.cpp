#include "warm_up.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "pattern_buffer.hpp"

namespace slotbench::benchmarks {

WarmUp::WarmUp(gpu::Device& device, results::LoadKind loads, const Hooks& hooks)
    : device_(&device),
      hooks_(&hooks),
      host_(allocate(device, Memory::host_readback, MiB)),
      vram_(allocate(device, Memory::vram, MiB)),
      chaser_(device, *vram_, loads),
      awaited_link_(hooks.best_link) {
    std::memset(host_->words(), 0, host_->size_bytes());  // word 0 is then a chain that leads to itself
}

double WarmUp::work() {
    gpu::Steps steps(copies_, {"warm-up copy", {gpu::Copy{host_.get(), vram_.get(), MiB}}});
    steps.push_back(chaser_.step("warm-up chase", {.chain = self_loop_chain(), .loads = 4096}));
    const auto times = chaser_.time(steps);
    const auto copies_ns = times.all("warm-up copy");

    constexpr double copying_ns = 500'000;
    const double each_ns = std::accumulate(copies_ns.begin(), copies_ns.end(), 1.0) / static_cast<double>(copies_);
    copies_ = static_cast<std::size_t>(std::clamp(copying_ns / each_ns, 1.0, 32.0));
    hit_ns_ = times.of("warm-up chase") / 4096;
    return hit_ns_;
}

void WarmUp::spin_beside(double length_ns, const std::function<void()>& meanwhile) {
    constexpr double longest_ns = 20e6;
    const auto loads = whole_rounds(static_cast<std::uint64_t>(std::min(length_ns, longest_ns) / hit_ns_));
    auto spin = device_->compute().prepare({chaser_.step("keep awake", {.chain = self_loop_chain(), .loads = loads})});
    spin.start();
    meanwhile();
    spin.wait_untimed();
}

void WarmUp::look() {
    link_ = hooks_->link_under_load();
    spin_beside(200e3, [&] { clocks_ = hooks_->gpu_clocks(); });
}

// A link at full speed proves nothing alone: amdgpu holds it there on Intel hosts while the clocks idle. Nor do chases
// that agree, since idle clocks are steady too.
bool WarmUp::is_known_awake() const {
    return link_.gb_per_s() && awaited_link_.gb_per_s() && !link_.is_slower_than(awaited_link_) && clocks_.are_up();
}

void WarmUp::work_until_awake() {
    constexpr double blind_s = 0.25;
    constexpr double longest_s = 1;
    // The memory and the cores have governors of their own, so both get work: every line of a buffer beyond the caches.
    constexpr std::uint64_t line_words = 16;
    std::optional<PatternBuffer> lines;
    try {
        lines.emplace(*device_, Memory::vram,
                      std::clamp(round_down(device_->capacity_bytes(Memory::vram) / 4, MiB), MiB, 256 * MiB));
    } catch (const gpu::OutOfMemory&) {
        // The copies and the chase must do.
    }
    const gpu::Stopwatch stopwatch(device_->clock());
    const auto elapsed_s = [&] { return stopwatch.elapsed().count(); };
    for (double end_s = blind_s; !is_known_awake() && elapsed_s() < end_s;) {
        for (const double look_s = elapsed_s() + 0.01; elapsed_s() < look_s;) {
            if (lines) {
                lines->fill({0, lines->all().count / line_words, line_words}, 1);
            }
            work();
        }
        look();
        const bool link_sleeps = link_.speed_gts && link_.speed_gts < awaited_link_.speed_gts;
        if (link_sleeps || (!ran_before_ && (clocks_.core_is_idle() || clocks_.memory_is_idle()))) {
            end_s = std::clamp(elapsed_s() + 0.05, end_s, longest_s);  // clocks climb on after the link is up
        }
    }
    if (link_.is_slower_than(awaited_link_)) {
        awaited_link_ = link_;  // a link that stays slow or narrow is waited for only once
    }
}

void WarmUp::wait_for_steady_chase() {
    constexpr std::size_t steady_rounds = 5;
    constexpr double steady_within = 1.02;
    std::vector<double> recent;
    for (const gpu::Stopwatch stopwatch(device_->clock()); stopwatch.elapsed().count() < (ran_before_ ? 0.02 : 0.25);) {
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
    work();
    look();
    if (!is_known_awake()) {
        work_until_awake();
    }
    wait_for_steady_chase();
    ran_before_ = true;
}

}  // namespace slotbench::benchmarks
