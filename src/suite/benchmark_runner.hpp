#pragma once

#include "slotbench/suite/catalog.hpp"

namespace slotbench::suite {

/// Runs benchmarks one by one, so that none can take the others down with it. Between them it takes a look at what else
/// is using the GPU. A look is a short round of the latency headline.
class BenchmarkRunner {
public:
    static constexpr std::string_view look_benchmark = "gpu-host-latency";

    explicit BenchmarkRunner(benchmarks::Session& session) : session_(&session) {}

    /// Nothing if it was stopped before its headline.
    std::optional<results::Benchmark> run(const results::BenchmarkSpec& spec, benchmarks::Turn turn);

    [[nodiscard]] bool device_is_lost() const { return lost_in_.has_value(); }
    /// Those taken since the last call.
    std::vector<results::Benchmark> take_looks() { return std::exchange(looks_, {}); }
    /// Why the looks stopped; empty if they have not.
    [[nodiscard]] const std::string& unwatched_because() const { return unwatched_because_; }
    [[nodiscard]] bool look_gave_wrong_data() const { return look_gave_wrong_data_; }

private:
    void measure_between_looks(const results::BenchmarkSpec& spec, benchmarks::Turn turn,
                               results::Benchmark& benchmark);
    void measure(const results::BenchmarkSpec& spec, benchmarks::Turn turn, results::Benchmark& benchmark);
    void look();

    benchmarks::Session* session_;
    std::optional<std::string> lost_in_;
    std::vector<results::Benchmark> looks_;
    std::vector<results::Activity> last_seen_;  ///< one, or none
    std::string unwatched_because_;
    bool look_gave_wrong_data_ = false;
};

}  // namespace slotbench::suite
