// --soak: load in both directions for a set time, with every word checked and the link watched.
#include <fmt/format.h>

#include <algorithm>

#include "common/duplex_load.hpp"
#include "slotbench/benchmarks/benchmarks.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {

void measure_soak(Session& session, results::Benchmark& out) {
    const auto& hooks = session.hooks;
    const double length_s = session.options.soak_s.value();
    const double interval_s = std::max(std::min(1.0, length_s / 10), length_s / 1000);
    const auto errors_before = hooks.pcie_errors();
    auto flows = duplex_flows(session, out);
    out.clock = "host";  // which also counts the time in which a copy stalls
    LinkLog link;
    auto data_errors = flows.damaged_words(flows.all());  // the copies of the setup count too
    std::vector<double> interval_rates;

    double next_save_s = 0;
    session.device().phase = gpu::Phase::sampling;
    const gpu::Stopwatch stopwatch(session.device().clock());
    const auto elapsed_s = [&] { return stopwatch.elapsed().count(); };
    for (bool finished = false; !finished;) {
        std::vector<double> rates;
        const double end_s = std::min(length_s, elapsed_s() + interval_s);
        do {
            const auto round = flows.run_round(flows.all());
            link.note(hooks.link_under_load());
            const auto errors_so_far = flows.damaged_words(flows.all());
            if (std::exchange(data_errors, errors_so_far) == errors_so_far) {
                rates.push_back(sum_of(round.whole_gb_per_s));
            }
        } while (elapsed_s() < end_s);
        finished = elapsed_s() >= length_s;

        // Untrimmed: in a soak, the stalls are the news.
        auto point = rates.empty()
                         ? results::Point{.status = results::Status::failed, .reason = "all data came back changed"}
                         : results::point_from(rates, std::nullopt, 0);
        point.time_s = results::rounded(elapsed_s());
        point.samples.resize(std::min<std::size_t>(point.samples.size(), 100));  // or a night's soak fills the disk
        out.points.push_back(point);
        if (point.value) {
            interval_rates.push_back(*point.value);
            out.headline = results::point_from(interval_rates, std::nullopt, 0);
            out.peak_gb_per_s = std::max(out.peak_gb_per_s, point.value);
        }
        out.data_errors = data_errors;
        out.link_health = link.health();
        if (const auto errors = hooks.pcie_errors(); errors && errors_before) {
            out.link_health->pcie_errors = *errors - std::min(*errors, *errors_before);
        }
        if (out.headline && !finished && elapsed_s() > next_save_s) {  // a bad riser can take the machine down
            hooks.checkpoint(out);
            next_save_s = elapsed_s() + 30;
        }
        hooks.show_progress(fmt::format("{:.0f} of {:g} s, {:.1f} GB/s, {} data errors", elapsed_s(), length_s,
                                        point.value.value_or(0), data_errors));
    }
    if (!out.headline) {
        reject_work(fmt::format("every round came back changed, {} words in all", data_errors));
    }
}

}  // namespace slotbench::benchmarks
