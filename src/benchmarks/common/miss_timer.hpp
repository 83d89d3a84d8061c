#pragma once

#include "clocked_chase.hpp"

namespace slotbench::benchmarks {

/// The mean of a walk's loads, less any that held another program's turn on the GPU.
double mean_without_gaps(const std::vector<double>& loads_ns);

/// How much of these steps' time went to other work. Steps of one name do the same work, and should take as long.
double lost_time_share(const gpu::StepTimes& times);

/// Times misses, and keeps the evidence that they give of other programs.
///
/// A queue's timestamps take in whatever else the GPU ran meanwhile: beside matrix work, a chase seems up to three
/// times as long. The shader's own clock, read after every load, puts all of another program's turn into one load,
/// which is left out. Where that clock is missing or fails its trial, the slope from a short to a long walk is used.
class MissTimer {
public:
    MissTimer(Session& session, Memory memory);

    /// Sets the headline, and for host memory across a link, the activity.
    void measure(results::Benchmark& out);

private:
    bool shader_clock_passes_trial();
    std::vector<double> take_samples();

    Session* session_;
    bool crosses_link_;
    MissChains chains_;
    std::uint64_t batch_;
    std::optional<ClockedChase> clocked_;
    gpu::StepTimes all_steps_;
    std::vector<double> all_loads_ns_;
};

}  // namespace slotbench::benchmarks
