#include "slotbench/benchmarks/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "slotbench/base/sizes.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/results/sampled.hpp"

namespace slotbench::benchmarks {

results::Point sample_point(Session& session, Effort effort, const TakeSamples& take) {
    const double precision = session.settings().precision;
    const double finer = std::clamp(std::pow(default_precision / precision, 2), 1.0, 100.0);
    const stats::StoppingRule rule{precision, host::Seconds(effort.budget_s * finer), effort.samples_for_precision};

    // Before every sample, since a GPU rests while only the CPU works.
    const auto keep_awake = [&] {
        if (effort.wakes_gpu) {
            session.wake();
        }
    };
    keep_awake();
    std::vector<double> samples;
    const host::Stopwatch stopwatch;
    for (int fruitless = 0; fruitless < 100;) {
        host::throw_if_stopped();
        keep_awake();
        const auto taken = take();
        fruitless = taken.empty() ? fruitless + 1 : 0;
        samples.insert(samples.end(), taken.begin(), taken.end());
        if (const auto stop = rule.check(samples, stopwatch.elapsed())) {
            if (effort.wakes_gpu) {
                session.note_link();
            }
            return results::point_from(samples, stop);
        }
    }
    throw Error(ExitCode::failed, "more work took no more time, so the clock cannot be trusted");
}

std::vector<std::uint64_t> sizes_to_sweep(const Settings& settings, std::uint64_t smallest_bytes) {
    return settings.sizes_bytes.empty() && !settings.quick ? doubling_sizes(smallest_bytes, 256 * MiB)
                                                           : settings.sizes_bytes;
}

void sweep_sizes(Session& session, results::Benchmark& out, std::uint64_t smallest_bytes,
                 const std::function<results::Point(std::uint64_t)>& measure) {
    for (const auto size_bytes : sizes_to_sweep(session.settings(), smallest_bytes)) {
        session.surroundings().show_progress(format_size(size_bytes));
        try {
            out.points.push_back(measure(size_bytes));
            out.points.back().size_bytes = size_bytes;
        } catch (const Unsupported& reason) {
            out.points.push_back(results::skipped_point(size_bytes, reason.what()));
        } catch (const gpu::OutOfMemory& reason) {
            out.points.push_back(results::skipped_point(size_bytes, reason.what()));
        }
    }
}

std::uint64_t calibrate(double target_ns, std::uint64_t least, std::uint64_t most,
                        const std::function<double(std::uint64_t)>& time_ns) {
    for (auto amount = std::min(least, most);;) {
        double taken_ns = time_ns(amount);
        if (taken_ns >= 0.7 * target_ns && amount < most) {
            taken_ns = std::min(taken_ns, time_ns(amount));  // one slow run may be an interruption
        }
        if (taken_ns >= 0.7 * target_ns || amount >= most) {
            return amount;
        }
        const double growth = std::min(8.0, target_ns / std::max(taken_ns, 1.0));
        amount = std::min(most, static_cast<std::uint64_t>(std::ceil(static_cast<double>(amount) * growth)));
    }
}

void run_in_pieces(std::uint64_t total, const std::function<void(std::uint64_t, std::uint64_t)>& run) {
    constexpr std::uint64_t least_piece = 64 * KiB;
    auto piece = least_piece;
    for (std::uint64_t first = 0; first < total;) {
        const auto count = std::min(piece, total - first);
        const host::Stopwatch stopwatch;
        run(first, count);
        first += count;
        const double seconds = stopwatch.elapsed().count();
        piece = seconds < 0.003 ? 4 * piece : seconds > 0.02 ? std::max(least_piece, piece / 2) : piece;
    }
}

void reject_work(const std::string& what_was_seen) {
    throw Error(ExitCode::failed, what_was_seen + ": work did not run or data was damaged, so no figure is given");
}

}  // namespace slotbench::benchmarks
