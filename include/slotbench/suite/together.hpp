#pragma once

#include <functional>

#include "slotbench/results/machine_check.hpp"
#include "slotbench/suite/run.hpp"

namespace slotbench::suite {

/// A GPU that was found sound and idle by itself.
struct Participant {
    Target target;
    std::string address;
    double upload_gb_per_s;
};

/// Measures the GPUs that share each link, then all at once, then each pair, and adds the facts to the check.
/// `on_step` is told what comes next, at moments when the check may be saved. Throws only Stopped.
void measure_together(const Machine& machine, const std::vector<Participant>& gpus, results::MachineCheck& check,
                      const std::function<void(const std::string&)>& on_step);

/// The positions of a sender and a receiver.
using GpuPair = std::pair<std::size_t, std::size_t>;

/// Every ordered pair of up to 16 GPUs. Of more, about as many pairs, in which each GPU sends and receives equally
/// often, with its neighbours in the list and with others further off.
std::vector<GpuPair> pairs_to_measure(std::size_t gpus);

/// Tries direct copies in child processes, and hands over each pair's outcome.
void measure_direct_pairs(const std::vector<Participant>& gpus, std::vector<GpuPair> pairs,
                          const std::function<void(const results::PeerCopy&)>& on_pair);

/// What such a child is started with, and what it then does.
inline constexpr const char* direct_copies_command = "direct-copies";
void serve_direct_copies(const std::string& gpus, const std::string& pairs,
                         const std::function<void(const std::string&)>& print_line);

}  // namespace slotbench::suite
