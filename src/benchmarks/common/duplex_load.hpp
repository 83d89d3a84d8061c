#pragma once

#include "pattern_buffer.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// Copies in both directions at once. Each round downloads new data and uploads what the round before downloaded, so
/// every word crosses the link twice and is checked in VRAM, where checking takes nothing from the link.
class DuplexLoad {
public:
    struct Round {
        double gb_per_s;  ///< both directions, summed, from the first submission to the end of the last
        std::uint64_t damaged_words;
    };

    /// With one copy queue, both copies go into it with nothing between them.
    DuplexLoad(Session& session, results::Benchmark& out);
    Round run_round();

private:
    void choose_queues();
    double time_copies(std::uint64_t bytes);
    [[nodiscard]] Words words() const { return {0, bytes_ / 4}; }

    Session* session_;
    PatternBuffer outgoing_;
    PatternBuffer incoming_;
    std::unique_ptr<gpu::Buffer> downloading_into_;
    std::unique_ptr<gpu::Buffer> uploading_from_;
    gpu::Queue* upload_queue_;
    gpu::Queue* download_queue_;
    std::uint64_t bytes_ = 0;
    std::uint32_t key_;
};

}  // namespace slotbench::benchmarks
