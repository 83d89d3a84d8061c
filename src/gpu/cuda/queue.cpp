#include "queue.hpp"

#include "buffer.hpp"

namespace slotbench::gpu::cuda {

// A stream runs its commands strictly in order, so neither a Barrier nor the end of a step needs one.
void CudaQueue::enqueue(const Command& command) {
    const auto address_of = [](const Buffer* buffer) { return CudaBuffer::of(buffer).address(); };
    if (const auto* dispatch = std::get_if<Dispatch>(&command)) {
        auto kernel = dispatch->kernel;
        std::array<Address, 4> buffers{};
        for (std::size_t place = 0; place < dispatch->buffers.size(); ++place) {
            buffers.at(place) = address_of(dispatch->buffers[place]);
        }
        std::array<void*, 5> parameters{std::visit([](auto& arguments) -> void* { return &arguments; }, kernel),
                                        &buffers[0], &buffers[1], &buffers[2], &buffers[3]};
        stream_->launch(context_->function_for(kernel, dispatch->variant),
                        std::max(1U, static_cast<unsigned>(dispatch->workgroups)), shared::workgroup_size,
                        parameters.data());
    } else if (const auto* copy = std::get_if<Copy>(&command)) {
        cu().copy(address_of(copy->to) + copy->to_offset_bytes, address_of(copy->from) + copy->from_offset_bytes,
                  copy->size_bytes, stream_->handle());
    } else if (const auto* fill = std::get_if<Fill>(&command)) {
        cu().fill(address_of(fill->buffer), 0, fill->buffer->size_bytes(), stream_->handle());
    }
}

void CudaQueue::flush_unstarted_work() {
    stream_->break_gate();
    context_->finish(*stream_, true);
}

void CudaQueue::record(const Steps& steps, bool timed) {
    flush_unstarted_work();
    timed_ = timed;
    try {
        stream_->shut_gate();
        for (std::size_t index = 0; index <= steps.size(); ++index) {
            if (index > 0) {
                for (const auto& command : steps[index - 1].commands) {
                    enqueue(command);
                }
            }
            if (timed) {
                stream_->mark_time(index);
            }
        }
        // On Windows the driver gathers commands, and sends them to the GPU only when it is asked about them.
        if (const auto status = cu().query_stream.attempt(stream_->handle()); status != Status::not_ready) {
            check(status, "cuStreamQuery");
        }
    } catch (const Error&) {
        flush_unstarted_work();  // which also tells whether the device is lost
        throw;
    }
}

void CudaQueue::finish() {
    context_->finish(*stream_, !timed_);  // work that the GPU does not time may be timed by the host
    if (stream_->gate_gave_way()) {
        // Its time would be false. A pause of the process, or the driver's first use of something, will not come again.
        if (early_starts_++ < forgiven_early_starts) {
            throw ClockChanged();
        }
        throw Error(ExitCode::failed,
                    "the GPU keeps beginning work before its start, so it cannot be timed through CUDA. Run slotbench "
                    "without a profiler or debugger, or with --api vulkan");
    }
}

std::vector<double> CudaQueue::step_times_ns(std::size_t steps) {
    std::vector<double> times_ns;
    times_ns.reserve(steps);
    for (std::size_t step = 0; step < steps; ++step) {
        times_ns.push_back(stream_->ns_between(step, step + 1));
    }
    return times_ns;
}

}  // namespace slotbench::gpu::cuda
