#pragma once

#include <string>
#include <vector>

#include "slotbench/host/pci.hpp"
#include "slotbench/results/result.hpp"
#include "slotbench/topology/classify.hpp"

namespace slotbench::suite {

struct HopErrors {
    std::string address;
    host::PcieErrors errors;
};

/// What is amiss with the slot of a result that has its device and slot. `loaded_hops` hold the links as they were
/// under load, and are empty if that was never seen; `new_errors` are those counted during the run.
std::vector<results::Warning> slot_warnings(const results::Result& result,
                                            const std::vector<topology::Hop>& loaded_hops,
                                            const std::vector<HopErrors>& new_errors);

/// Whether `slot_warnings` gives warnings with this one's code.
bool is_slot_warning(const results::Warning& warning);

}  // namespace slotbench::suite
