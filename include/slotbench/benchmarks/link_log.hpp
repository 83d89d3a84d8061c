#pragma once

#include "slotbench/results/benchmark.hpp"

namespace slotbench::benchmarks {

/// Follows a link through a series of readings taken under load.
class LinkLog {
public:
    void note(const results::LinkState& link) {
        if (!link.gb_per_s()) {
            return;
        }
        health_.downtrainings = health_.downtrainings.value_or(0) + (link.gb_per_s() < last_.gb_per_s() ? 1 : 0);
        if (!health_.slowest.gb_per_s() || link.gb_per_s() < health_.slowest.gb_per_s()) {
            health_.slowest = link;
        }
        last_ = link;
    }

    /// All unknown until a reading was usable.
    [[nodiscard]] const results::LinkHealth& health() const { return health_; }

private:
    results::LinkHealth health_;
    results::LinkState last_;
};

}  // namespace slotbench::benchmarks
