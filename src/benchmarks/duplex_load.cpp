#include "slotbench/benchmarks/duplex_load.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "slotbench/base/sizes.hpp"
#include "slotbench/benchmarks/copy_setup.hpp"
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
      downloading_into_(session.allocate(Place::copied_host, outgoing_.buffer().size_bytes())),
      uploading_from_(session.allocate(Place::copied_host, outgoing_.buffer().size_bytes())),
      upload_queue_(session.copy_queues().front()),
      download_queue_(session.copy_queues().back()),
      key_(session.random_key()) {
    session.wake();
    // Long enough that submitting and waiting, which the host's clock includes, are under a hundredth of it.
    bytes_ = round_down(calibrate(10e6, 256 * KiB, outgoing_.buffer().size_bytes(),
                                  [&](std::uint64_t bytes) { return time_copies(bytes); }),
                        4 * KiB);
    choose_queues();
    outgoing_.fill(words(), key_);
    time_copies(bytes_);

    const auto& queue = download_queue_->transfer_only() ? *download_queue_ : *upload_queue_;
    record_copy_setup(session, queue, uploading_from_, out);
    out.clock = "host";  // timestamps of different queues cannot be compared
}

// Two queues may feed one engine, and Vulkan does not say which do, so every pair is tried.
void DuplexLoad::choose_queues() {
    auto best = std::tuple(std::numeric_limits<double>::max(), upload_queue_, download_queue_);
    for (auto* upload : session_->copy_queues()) {
        for (auto* download : session_->copy_queues()) {
            if (upload != download) {
                upload_queue_ = upload;
                download_queue_ = download;
                const double taken_ns = std::min(time_copies(bytes_), time_copies(bytes_));
                best = taken_ns < 0.97 * std::get<0>(best) ? std::tuple(taken_ns, upload, download) : best;
            }
        }
    }
    std::tie(std::ignore, upload_queue_, download_queue_) = best;
}

double DuplexLoad::time_copies(std::uint64_t bytes) {
    std::swap(downloading_into_, uploading_from_);
    const gpu::Step download = [&](VkCommandBuffer commands) {
        gpu::record_copy(commands, outgoing_.buffer(), downloading_into_, {0, 0, bytes});
    };
    const gpu::Step upload = [&](VkCommandBuffer commands) {
        gpu::record_copy(commands, uploading_from_, incoming_.buffer(), {0, 0, bytes});
    };
    auto& first = *upload_queue_;
    auto& second = *download_queue_;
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
