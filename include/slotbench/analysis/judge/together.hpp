#pragma once

#include <span>

#include "slotbench/results/machine_check.hpp"

// What follows from the measurements of several GPUs together. docs/several-gpus.md states each rule.

namespace slotbench::analysis {

/// Null if that pair was not tried by that route.
const results::PeerCopy* find_copy(const results::MachineCheck& check, const std::string& from, const std::string& to,
                                   results::PeerRoute route);

struct PairRate {
    std::string first;
    std::string second;
    double gb_per_s;  ///< in the slower direction, by the faster route
};

/// The pairs that were measured both ways and failed in none, the fastest first.
std::vector<PairRate> ranked_pairs(const results::MachineCheck& check);

/// Those of a ranking that cannot be told from its first.
std::span<const PairRate> best_pairs(std::span<const PairRate> ranked);

/// The number that the GPU has on the screen, or else its address.
std::string number_of_gpu(const results::MachineCheck& check, const std::string& address);

/// "GPU 1", or "GPUs 1, 2 and 5".
std::string names_of_gpus(const results::MachineCheck& check, const std::vector<std::string>& addresses);

/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items);

/// "25.2", "0.20", "240".
std::string rate_digits(double gb_per_s);

double total_of(const std::vector<double>& rates);

}  // namespace slotbench::analysis
