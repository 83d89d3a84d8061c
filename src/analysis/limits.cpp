#include "slotbench/analysis/limits.hpp"

#include "slotbench/base/error.hpp"

namespace slotbench::analysis {

std::vector<Breach> breaches_of(const Study& study, double limit) {
    constexpr double rounding = 1e-12;
    std::vector<Breach> breaches;
    std::size_t checked = 0;
    for (const auto& group : study) {
        for (const auto& pool : group.pools) {
            for (const auto& entry : pool.runs.back()->result.benchmarks) {
                const bool worked = (pool.runs.size() > 1 && pool.find(entry.name) != nullptr) ||
                                    (&pool != &group.pools.front() && group.pools.front().find(entry.name) != nullptr);
                if (worked && entry.went_wrong()) {
                    breaches.push_back({&group, &pool, &entry});
                }
            }
        }
        for (const auto& comparison : group.comparisons) {
            for (const auto& difference : comparison.differences) {
                if (comparison.contrast != Contrast::net_paths) {
                    ++checked;
                    if (difference.worse_by() > limit + rounding) {
                        breaches.push_back({&group, comparison.other, nullptr, &comparison, &difference});
                    }
                }
            }
        }
    }
    if (checked == 0 && breaches.empty()) {
        throw Error(ExitCode::bad_input,
                    "--fail-above has no headline to check. Name two files that share a reliable benchmark, the "
                    "earlier first.");
    }
    return breaches;
}

}  // namespace slotbench::analysis
