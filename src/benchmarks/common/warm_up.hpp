#pragma once

#include "chaser.hpp"
#include "slotbench/benchmarks/hooks.hpp"

namespace slotbench::benchmarks {

/// Keeps the link and the shader cores busy until both have left their idle states.
class WarmUp {
public:
    WarmUp(gpu::Device& device, results::LoadKind loads, const Hooks& hooks);
    void run();

private:
    /// One burst of copies and a chase that stays in cache. Returns the chase's time, which follows the core clock.
    double work();
    void wait_for_link();
    void wait_for_clocks();

    const gpu::Clock* clock_;
    const Hooks* hooks_;
    std::unique_ptr<gpu::Buffer> host_;
    std::unique_ptr<gpu::Buffer> vram_;
    Chaser chaser_;
    std::size_t copies_ = 1;
    std::optional<double> awaited_speed_gts_;
    bool ran_before_ = false;
};

}  // namespace slotbench::benchmarks
