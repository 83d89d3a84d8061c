#include "duplex_load.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace slotbench::benchmarks {
namespace {

std::uint64_t duplex_buffer_bytes(const Session& session) {
    const auto capacity =
        std::min(session.device().capacity_bytes(Memory::host), session.device().capacity_bytes(Memory::vram));
    return std::clamp(round_down(capacity / 2, MiB), MiB, 256 * MiB);
}

}  // namespace

DuplexLoad::DuplexLoad(Session& session, results::Benchmark& out)
    : session_(&session),
      outgoing_(session.device(), Memory::vram, duplex_buffer_bytes(session)),
      incoming_(session.device(), Memory::vram, outgoing_.buffer().size_bytes()),
      downloading_into_(allocate(session.device(), Memory::host_for_dma, outgoing_.buffer().size_bytes())),
      uploading_from_(allocate(session.device(), Memory::host_for_dma, outgoing_.buffer().size_bytes())),
      upload_queue_(session.device().copy_queues().front()),
      download_queue_(session.device().copy_queues().back()),
      key_(session.random_key()) {
    session.sampler.wake();
    // Long enough that submitting and waiting, which the host's clock includes, are under a hundredth of it.
    bytes_ = round_down(calibrate(10e6, 256 * KiB, outgoing_.buffer().size_bytes(),
                                  [&](std::uint64_t bytes) { return time_copies(bytes); }),
                        4 * KiB);
    choose_queues();
    outgoing_.fill(words(), key_);
    time_copies(bytes_);

    const auto& queue = download_queue_->describe().transfer_only ? *download_queue_ : *upload_queue_;
    describe_dma(out, session.device(), queue, *uploading_from_);
    out.clock = "host";  // timestamps of different queues cannot be compared
}

// Two queues may feed one engine, and the driver does not say which do, so every pair is tried.
void DuplexLoad::choose_queues() {
    auto best = std::tuple(std::numeric_limits<double>::max(), upload_queue_, download_queue_);
    for (auto* upload : session_->device().copy_queues()) {
        for (auto* download : session_->device().copy_queues()) {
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
    const gpu::Copy upload{uploading_from_.get(), &incoming_.buffer(), bytes};
    const gpu::Copy download{&outgoing_.buffer(), downloading_into_.get(), bytes};
    std::vector<gpu::Submission> submissions;
    if (upload_queue_ == download_queue_) {
        submissions.push_back(upload_queue_->prepare({{"upload and download", {upload, download}}}));
    } else {
        submissions.push_back(upload_queue_->prepare({{"upload", {upload}}}));
        submissions.push_back(download_queue_->prepare({{"download", {download}}}));
    }
    const gpu::Stopwatch stopwatch(session_->device().clock());
    std::ranges::for_each(submissions, &gpu::Submission::start);
    std::for_each(submissions.rbegin(), submissions.rend(), std::mem_fn(&gpu::Submission::wait));
    return stopwatch.elapsed().count() * 1e9;
}

DuplexLoad::Round DuplexLoad::run_round() {
    const auto last_key = key_++;
    outgoing_.fill(words(), key_);
    const double taken_ns = time_copies(bytes_);
    return {2 * static_cast<double>(bytes_) / taken_ns, incoming_.count_errors(words(), last_key)};
}

}  // namespace slotbench::benchmarks
