#include "stream.hpp"

#include <atomic>

#include "slotbench/gpu/queue.hpp"

namespace slotbench::gpu::cuda {

Stream::Stream(FunctionHandle wait_at_gate) : wait_at_gate_(wait_at_gate) {
    cu().create_stream(&handle_, stream_non_blocking);
    void* gate = nullptr;
    cu().allocate_pinned(&gate, sizeof(shared::Gate), memhostalloc_devicemap);
    cu().address_of_pinned(&gate_address_, gate, 0);
    gate_ = new (gate) shared::Gate{.open = 1, .gave_up = 0};
}

void Stream::launch(FunctionHandle kernel, unsigned workgroups, unsigned threads, void** parameters) const {
    cu().launch(kernel, workgroups, 1, 1, threads, 1, 1, 0, handle_, parameters, nullptr);
}

void Stream::shut_gate() {
    gate_->open = 0;
    gate_->gave_up = 0;
    idle_ = false;
    void* parameter = &gate_address_;
    launch(wait_at_gate_, 1, 1, &parameter);
}

void Stream::open_gate() {
    std::atomic_thread_fence(std::memory_order_seq_cst);  // the work must see all that the host wrote for it
    gate_->open = 1;
}

void Stream::break_gate() {
    if (gate_->open == 0) {
        gate_->gave_up = 1;
        open_gate();
    }
}

// It polls, since none of CUDA's own waits has a time limit.
Status Stream::wait(bool promptly) {
    constexpr host::Seconds longest_spin{0.05};
    constexpr host::Seconds nap{50e-6};
    for (const Stopwatch stopwatch(wall_clock()); !idle_;) {
        const auto waited = stopwatch.elapsed();  // read first, so that a paused process gets one more look
        const auto status = cu().query_stream.attempt(handle_);
        if (status == Status::success) {
            idle_ = true;
        } else if (status != Status::not_ready || waited > Queue::patience) {
            return status;
        } else if (!promptly || waited > longest_spin) {
            wall_clock().sleep(nap);
        }
    }
    return Status::success;
}

void Stream::mark_time(std::size_t mark) {
    while (marks_.size() <= mark) {
        EventHandle event = nullptr;
        cu().create_event(&event, 0);
        marks_.push_back(event);
    }
    cu().record_event(marks_[mark], handle_);
}

double Stream::ns_between(std::size_t mark, std::size_t later_mark) const {
    float ms = 0;
    cu().elapsed_ms(&ms, marks_.at(mark), marks_.at(later_mark));
    return 1e6 * ms;
}

}  // namespace slotbench::gpu::cuda
