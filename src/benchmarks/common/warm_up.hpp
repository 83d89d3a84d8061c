#pragma once

#include "chaser.hpp"
#include "slotbench/benchmarks/hooks.hpp"

namespace slotbench::benchmarks {

/// Keeps the link and the shader cores busy until both have left their idle states.
class WarmUp {
public:
    WarmUp(gpu::Device& device, results::LoadKind loads, const Hooks& hooks);
    void run();

    /// How long the GPU may rest before it is woken again. Where its clocks show that it is awake, that costs little.
    [[nodiscard]] host::Seconds longest_rest() const { return host::Seconds(clocks_.are_up() ? 0.02 : 0.1); }
    [[nodiscard]] bool can_read_clocks() const { return clocks_ != results::GpuClocks{}; }

    /// Calls `meanwhile` beside a chase of about that length, which stays in the GPU's first cache.
    void spin_beside(double length_ns, const std::function<void()>& meanwhile);

private:
    /// One burst of copies and a chase that stays in cache. Returns the time of a hit, which follows the core clock.
    double work();
    void look();
    [[nodiscard]] bool is_known_awake() const;
    void work_until_awake();
    void wait_for_steady_chase();

    gpu::Device* device_;
    const Hooks* hooks_;
    std::unique_ptr<gpu::Buffer> host_;
    std::unique_ptr<gpu::Buffer> vram_;
    Chaser chaser_;
    std::size_t copies_ = 1;
    double hit_ns_ = 1000;
    results::LinkState link_;
    results::LinkState awaited_link_;
    results::GpuClocks clocks_;
    bool ran_before_ = false;
};

}  // namespace slotbench::benchmarks
