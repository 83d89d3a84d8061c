#pragma once

#include "pattern_buffer.hpp"
#include "slotbench/benchmarks/session.hpp"

namespace slotbench::benchmarks {

/// Messages that lie end to end, at the same offsets in the source and the destination.
struct Burst {
    std::uint64_t offset_bytes = 0;
    std::uint64_t message_bytes = 0;
    std::uint64_t messages = 0;

    [[nodiscard]] std::uint64_t bytes() const { return message_bytes * messages; }
};

/// A way of moving messages.
struct CopyMethod {
    /// Moves a burst, and returns the time until all of it had landed, in ns.
    std::function<double(const Burst&)> move;
    std::uint64_t most_messages = 512;
    double longest_message_ns = 25e6;  ///< a message that would take longer is timed in parts
    Worker worker = Worker::gpu;
};

/// The two ends of an upload or download, and all that is common to timing it: the sweep, the checks, the CPU's cost.
/// Bursts move on through buffers larger than any cache, so that every byte crosses the link.
class CopyTimer {
public:
    /// In the direction that the benchmark's row gives, with room for the largest message asked for, if the driver
    /// grants that.
    static CopyTimer open(Session& session, const results::Benchmark& benchmark, Memory host_memory,
                          Memory device_memory);

    [[nodiscard]] const gpu::Buffer& source() const { return source_.buffer(); }
    [[nodiscard]] const gpu::Buffer& destination() const { return destination_.buffer(); }
    [[nodiscard]] const gpu::Buffer& host_end() const { return uploads_ ? source() : destination(); }
    [[nodiscard]] const gpu::Buffer& device_end() const { return uploads_ ? destination() : source(); }

    /// The headline, the curve and the peak.
    void measure(const CopyMethod& method, results::Benchmark& out);
    results::Point measure_headline(const CopyMethod& method);
    /// Each method's best of a few large messages, taken in turn. They are not checked, so only choose by them.
    /// All are 0 on a link so slow that the methods would not differ, since each message is one unbroken copy.
    std::vector<double> best_rates(const std::vector<CopyMethod>& methods);

private:
    CopyTimer(Session& session, bool uploads, Memory from, Memory to, std::uint64_t size_bytes);
    results::Point measure_size(const CopyMethod& method, std::uint64_t size_bytes, Effort effort, double target_ns);
    Burst next_burst(std::uint64_t message_bytes, std::uint64_t messages);

    Session* session_;
    bool uploads_;
    PatternBuffer source_;
    PatternBuffer destination_;
    std::uint32_t key_;
    std::uint64_t next_offset_bytes_ = 0;
    std::optional<std::uint64_t> smallest_split_bytes_;
};

}  // namespace slotbench::benchmarks
