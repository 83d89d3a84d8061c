#pragma once

#include "context.hpp"
#include "slotbench/gpu/queue.hpp"

namespace slotbench::gpu::cuda {

class CudaQueue : public Queue {
public:
    CudaQueue(Context& context, results::QueueUse use)
        : Queue(wall_clock(), use, true), context_(&context), stream_(&context.add_stream()) {}

private:
    static constexpr int forgiven_early_starts = 2;

    void record(const Steps& steps, bool timed) override;
    void submit() override { stream_->open_gate(); }
    void finish() override;
    std::vector<double> step_times_ns(std::size_t steps) override;

    void enqueue(const Command& command);
    void flush_unstarted_work();

    Context* context_;
    Stream* stream_;
    bool timed_ = false;
    int early_starts_ = 0;
};

}  // namespace slotbench::gpu::cuda
