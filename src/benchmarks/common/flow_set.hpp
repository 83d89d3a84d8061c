#pragma once

#include <deque>

#include "pattern_buffer.hpp"
#include "slotbench/host/numa.hpp"

namespace slotbench::benchmarks {

enum class Engine { dma, kernel };

/// A transfer. An end without a GPU is host memory. Between two GPUs, the sender writes straight into the receiver.
struct Flow {
    gpu::Device* from = nullptr;
    gpu::Device* to = nullptr;
    Engine engine = Engine::dma;
    std::optional<host::NumaNode> node;  ///< of the host memory
};

/// Each list has an entry for each flow that ran.
struct Round {
    /// In the time in which all were surely running. Empty if they overlapped badly, or a queue has no timestamps.
    std::vector<double> overlapped_gb_per_s;
    /// From the first start to the last end, by the host's clock. It is never too high, however the flows took turns.
    std::vector<double> whole_gb_per_s;
    bool outlasted_meanwhile = false;
};

/// Transfers that are prepared, released together, waited for and checked word by word.
///
/// Flows that run one after the other would each see the whole of a link that they share, and it would look healthy.
/// Timestamps of different queues cannot be compared, so overlap is proved with the host's clock. A flow that took 9 ms
/// of a round of 10 was surely running from the first ms to the ninth. Each flow is timed in pieces, and only the
/// pieces count that lie where all flows were surely running. The flows are sized to take equally long, so most pieces
/// do.
class FlowSet {
public:
    /// Indices of flows.
    using Selection = std::vector<std::size_t>;

    /// No buffer is larger than `most_bytes`. Throws Unsupported where two GPUs cannot reach each other.
    FlowSet(const std::vector<Flow>& flows, std::uint64_t most_bytes, std::uint32_t key);

    [[nodiscard]] Selection all() const;
    /// A flow starts out on its GPU's first copy queue. Flows on one queue go into one submission.
    void use_queue(std::size_t flow, gpu::Queue& queue) { lanes_.at(flow).queue = &queue; }
    [[nodiscard]] const gpu::Buffer& source(std::size_t flow) const { return lanes_.at(flow).source.buffer(); }

    /// Runs rounds until the flows have their sizes.
    void settle(const Selection& flows);
    /// Gives each flow its share of the size that it had alone. Settling starves one of two flows that take turns.
    void size_for_equal_turns(const Selection& flows);
    /// Copies as images from now on if the driver can and that is faster. Returns whether it does.
    bool try_images(const Selection& flows);
    /// `meanwhile` is called once all have been started.
    Round run_round(const Selection& flows, const std::function<void()>& meanwhile = nullptr);
    /// One round of this size, for its check alone.
    void send_small(const Selection& flows, std::uint64_t bytes);

    /// In all rounds so far.
    [[nodiscard]] std::uint64_t damaged_words(const Selection& flows) const;

private:
    struct Lane {
        Lane(const Flow& described, std::uint64_t size_bytes, std::uint32_t first_key);
        void spoil();
        [[nodiscard]] gpu::Steps pieces(bool as_images) const;
        void check();

        Flow flow;
        gpu::Device* driver;
        gpu::Queue* queue;
        PatternBuffer source;
        PatternBuffer target;
        std::unique_ptr<gpu::Buffer> peer_view;
        std::uint32_t key;
        std::uint64_t bytes;
        std::optional<std::uint64_t> bytes_alone;
        std::uint64_t filled_bytes = 0;
        std::uint64_t damaged_words = 0;
        double gb_per_s = 0;  ///< in the last round, by its own time where that is known
    };

    /// Returns whether the sizes were about right already.
    bool resize(const Selection& flows);

    std::deque<Lane> lanes_;
    bool as_images_ = false;
};

/// Where a flow's pieces lay in a round, in ns.
struct FlowTimes {
    double released_ns;  ///< by the host's clock, from the round's start
    std::vector<double> pieces_ns;
    double piece_bytes;
};

/// The rate of each flow while all were surely running. Empty if that leaves any with under half of its pieces, or
/// with pieces of very different lengths.
std::vector<double> rates_in_overlap(const std::vector<FlowTimes>& flows, double round_ns);

double sum_of(const std::vector<double>& values);

}  // namespace slotbench::benchmarks
