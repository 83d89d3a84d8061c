// Whether something else was using the GPU or its link, and which figures that reaches.
//
// There are two kinds of disturbance. Work on the GPU takes turns with ours, which stretches whatever is timed over a
// whole dispatch, and leaves single loads and the copy engines alone. Traffic on the link slows all that crosses it.
#include <algorithm>
#include <limits>

#include "rules.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/results/benchmark_table.hpp"

namespace slotbench::analysis {
namespace {

using results::Activity;
using results::LinkUse;
using results::Severity;

constexpr double busy_time_share = 0.3;  // a desktop takes about an eighth, and matrix work over half
constexpr double noticed_time_share = 0.05;
constexpr double busy_over_fastest = 1.5;  // 1.15 on an idle H200, and 3.2 beside uploads

/// What was seen, in words that are the same for the whole run, so that it is shown once. Empty if nothing was.
struct Disturbance {
    std::string on_gpu;
    std::string on_link;
    bool slight = false;
};

class Evidence {
public:
    explicit Evidence(const results::Result& result) : result_(&result) {
        std::vector<Activity> all;
        for (const auto& benchmark : result.benchmarks) {
            all.insert(all.end(), benchmark.activity.begin(), benchmark.activity.end());
        }
        for (const auto& look : all) {
            best_typical_ns_ = std::min(best_typical_ns_, look.typical_load_ns);
            worst_typical_ns_ = std::max(worst_typical_ns_, look.typical_load_ns);
            worst_lost_share_ = std::max(worst_lost_share_, look.lost_time_share.value_or(0));
            if (look.fastest_load_ns >= fastest_link_ns) {
                fastest_ns_ = std::min(fastest_ns_, *look.fastest_load_ns);
            }
        }
    }

    [[nodiscard]] Disturbance around(const results::Benchmark& benchmark) const {
        const auto& looks = benchmark.activity;
        // A headline's trimmed mean shrugs off one or two bad rounds among many.
        const auto often = [&](auto is_bad) {
            return static_cast<double>(std::ranges::count_if(looks, is_bad)) > 0.15 * static_cast<double>(looks.size());
        };
        auto found = by_driver();
        if (often([](const Activity& look) { return look.lost_time_share >= busy_time_share; })) {
            found.on_gpu =
                fmt::format("Another program took up to {:.0f} % of the GPU's time", 100 * worst_lost_share_);
        }
        const double limit_ns = std::min(busy_over_fastest * fastest_ns_,
                                         results::spec_of(benchmark.name).busy_over_best_look * best_typical_ns_);
        if (often([&](const Activity& look) { return look.typical_load_ns > limit_ns; })) {
            found.on_link =
                fmt::format("Other traffic was on the GPU's link: reads that can take {:.0f} ns took {:.0f}",
                            std::min(fastest_ns_, best_typical_ns_), worst_typical_ns_);
        }
        found.slight = often([](const Activity& look) { return look.lost_time_share >= noticed_time_share; });
        return found;
    }

private:
    [[nodiscard]] Disturbance by_driver() const {
        const auto use = result_->other_use.value_or(results::OtherUse{});
        if (use.another_slotbench) {
            constexpr auto seen = "Another slotbench was running on this GPU";
            return {seen, seen};
        }
        Disturbance found;
        // Some Radeons report 100 % with nothing running, and nobody could clear that alarm.
        if (use.utilization_percent >= results::busy_utilization_percent && use.processes != 0U) {
            found.on_gpu =
                fmt::format("The GPU was {:.0f} % busy before the run began", use.utilization_percent.value_or(0));
        }
        if (use.link_gb_per_s > 0.05 * ceiling_of(*result_).gb_per_s().value_or(20)) {
            found.on_link =
                fmt::format("The GPU's link carried {:.3g} GB/s before the run began", use.link_gb_per_s.value_or(0));
        }
        return found;
    }

    const results::Result* result_;
    double fastest_ns_ = std::numeric_limits<double>::infinity();
    double best_typical_ns_ = fastest_ns_;
    double worst_typical_ns_ = 0;
    double worst_lost_share_ = 0;
};

/// Beside matrix work on an H200, these stayed as they were. The CPU's reads of VRAM took 15 % longer.
bool holds_beside_gpu_work(const results::Benchmark& benchmark, const results::BenchmarkSpec& spec) {
    if (benchmark.queue) {
        return benchmark.queue->transfer_only || benchmark.clock == "shader_clock";
    }
    return spec.link_use == LinkUse::none || spec.better == results::Better::higher;
}

bool holds_beside_traffic(const results::Benchmark& benchmark, const results::BenchmarkSpec& spec) {
    return spec.link_use == LinkUse::none || (spec.counts_cache_hits && benchmark.points.empty());
}

void judge_disturbance(const results::Benchmark& benchmark, const Disturbance& found, WarningList& warnings) {
    const auto& spec = results::spec_of(benchmark.name);
    const auto& seen = found.on_link.empty() ? found.on_gpu : found.on_link;
    if ((!found.on_link.empty() && !holds_beside_traffic(benchmark, spec)) ||
        (!found.on_gpu.empty() && !holds_beside_gpu_work(benchmark, spec))) {
        warn(warnings, "gpu_busy", "{}", seen);
    } else if (!seen.empty()) {
        warnings.push_back({"gpu_busy",
                            seen + ". This headline holds all the same, but only an idle GPU can be judged in full.",
                            Severity::warning});
    } else if (found.slight && !holds_beside_gpu_work(benchmark, spec)) {
        warnings.push_back({"gpu_shared"});
    }
}

/// One idle clock may be how the card saves power under a light load. With both idle, it was asleep.
void judge_clocks(const results::Benchmark& benchmark, WarningList& warnings) {
    const auto clocks = benchmark.gpu_clocks.value_or(results::GpuClocks{});
    const bool uses_cores = benchmark.queue && !benchmark.queue->transfer_only;
    if (clocks.memory_is_idle() && clocks.core_is_idle()) {
        warnings.push_back({"idle_clocks"});
    } else if (clocks.memory_is_idle() || (clocks.core_is_idle() && uses_cores)) {
        warn(warnings, "idle_clocks",
             "The GPU's {} clock was at its idle speed, so the figure may be worse than the slot allows",
             clocks.memory_is_idle() ? "memory" : "core");
        warnings.back().severity = Severity::warning;
    }
}

void judge_looks(const results::Result& result, WarningList& warnings) {
    const auto use = result.other_use.value_or(results::OtherUse{});
    const bool look_was_wrong = use.look_gave_wrong_data.value_or(false);
    const auto shows_damage = [](const results::Benchmark& benchmark) {
        return benchmark.failure == results::Failure::wrong_data || benchmark.data_errors > 0U;
    };
    if (look_was_wrong && std::ranges::none_of(result.benchmarks, shows_damage)) {
        warn(warnings, "data_errors",
             "Data came back damaged in a short test between benchmarks. The figures are kept, since each "
             "benchmark checks its own data");
    }
    if (!use.unwatched_because.empty()) {
        warn(warnings, "activity_unknown",
             "slotbench could not watch whether something else was using the GPU, since {}",
             look_was_wrong ? "the test for that gave wrong data" : use.unwatched_because);
    }
}

}  // namespace

void add_busy_warnings(results::Result& result) {
    if (!result.device || !result.device->crosses_pcie) {
        return;
    }
    const Evidence evidence(result);
    for (auto& benchmark : result.benchmarks) {
        if (benchmark.headline) {
            WarningList found;
            judge_disturbance(benchmark, evidence.around(benchmark), found);
            judge_clocks(benchmark, found);
            add_new_warnings(benchmark.warnings, found);
        }
    }
    WarningList found;
    const auto held_bytes = result.device->vram_held_by_others_bytes.value_or(0);
    if (const auto vram_bytes = result.device->vram_bytes; vram_bytes && held_bytes > *vram_bytes / 2) {
        warn(found, "vram_in_use", "Other programs hold {:.1f} of the GPU's {:.1f} GiB of memory",
             static_cast<double>(held_bytes) / GiB, static_cast<double>(*vram_bytes) / GiB);
    }
    judge_looks(result, found);
    add_new_warnings(result.warnings, found);
}

}  // namespace slotbench::analysis
