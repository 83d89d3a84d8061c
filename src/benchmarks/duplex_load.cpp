#include "slotbench/benchmarks/duplex_load.hpp"

#include <algorithm>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/copy_queue.hpp"
#include "slotbench/benchmarks/sampling.hpp"

namespace slotbench::benchmarks {
namespace {

std::uint64_t duplex_buffer_bytes(const Session& session) {
    const auto capacity = std::min(session.capacity_bytes(Place::host), session.capacity_bytes(Place::vram));
    return std::clamp(round_down(capacity / 2, MiB), MiB, 256 * MiB);
}

}  // namespace

DuplexLoad::DuplexLoad(Session& session, results::Benchmark& out)
    : session_(&session),
      outgoing_(session, Place::vram, duplex_buffer_bytes(session)),
      incoming_(session, Place::vram, outgoing_.buffer().size_bytes()),
      downloading_into_(session.allocate(Place::host, outgoing_.buffer().size_bytes())),
      uploading_from_(session.allocate(Place::host, outgoing_.buffer().size_bytes())),
      key_(session.random_key()) {
    session.wake();
    // Long enough that submitting and waiting, which the host's clock includes, are under a hundredth of it.
    bytes_ = round_down(calibrate(10e6, 256 * KiB, outgoing_.buffer().size_bytes(),
                                  [&](std::uint64_t bytes) { return time_copies(bytes); }),
                        4 * KiB);
    outgoing_.fill(words(), key_);
    time_copies(bytes_);

    session.record_memory(out, uploading_from_);
    Session::record_queue(out, *session.copy_queues().front());
    warn_unless_copy_engine(*session.copy_queues().back(), out);
    out.clock = "host";  // timestamps of different queues cannot be compared
}

double DuplexLoad::time_copies(std::uint64_t bytes) {
    std::swap(downloading_into_, uploading_from_);
    const gpu::Step download = [&](VkCommandBuffer commands) {
        gpu::record_copy(commands, outgoing_.buffer(), downloading_into_, {0, 0, bytes});
    };
    const gpu::Step upload = [&](VkCommandBuffer commands) {
        gpu::record_copy(commands, uploading_from_, incoming_.buffer(), {0, 0, bytes});
    };
    auto& first = *session_->copy_queues().front();
    auto& second = *session_->copy_queues().back();
    std::function<void()> beside;
    if (&first == &second) {
        first.prepare({[&](VkCommandBuffer commands) {
            upload(commands);
            download(commands);
        }});
    } else {
        first.prepare({upload});
        second.prepare({download});
        beside = [&] { second.launch_beside(nullptr); };
    }
    const host::Stopwatch stopwatch;
    first.launch_beside(beside);
    return stopwatch.elapsed().count() * 1e9;
}

DuplexLoad::Round DuplexLoad::run_round() {
    const auto last_key = key_++;
    outgoing_.fill(words(), key_);
    const double taken_ns = time_copies(bytes_);
    return {2 * static_cast<double>(bytes_) / taken_ns, incoming_.count_errors(words(), last_key)};
}

}  // namespace slotbench::benchmarks
