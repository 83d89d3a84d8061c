#pragma once

#include "slotbench/benchmarks/chaser.hpp"

namespace slotbench::benchmarks {

/// Keeps the link and the shader cores busy until both have left their idle states.
class WarmUp {
public:
    explicit WarmUp(Session& session);
    void run();

private:
    /// One burst of copies and a chase that stays in cache. Returns the chase's time, which follows the core clock.
    double work();
    void wait_for_link();
    void wait_for_clocks();

    Session* session_;
    gpu::Buffer host_;
    gpu::Buffer vram_;
    Chaser chaser_;
    std::size_t copies_ = 1;
    std::optional<double> awaited_speed_gts_;
    bool ran_before_ = false;
};

}  // namespace slotbench::benchmarks
