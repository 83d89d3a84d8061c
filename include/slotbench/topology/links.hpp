#pragma once

#include <optional>
#include <string>

#include "slotbench/results/pci.hpp"

namespace slotbench::topology {

/// One PCIe link, seen from both ends.
struct Link {
    std::string address;  ///< of the end nearer the device
    results::LinkState now;
    results::LinkState best;  ///< what both ends allow; unknown where an end that might be the limit is unreadable
    results::LinkState device_max;
    bool tunnelled = false;     ///< its figures are placeholders, not the cable's rate
    bool idles_narrow = false;  ///< a Radeon gives up lanes as well as speed while it idles

    /// The best, or the present state where that is unknown.
    [[nodiscard]] results::LinkState allowed() const;
    /// What it would carry when busy: lanes that are missing now stay missing, unless it only idles.
    [[nodiscard]] results::LinkState when_busy() const;
};

/// The link from `port`, which is null where it is hidden or emulated, down to `device`.
Link link_between(const results::PciDevice* port, const results::PciDevice& device);

}  // namespace slotbench::topology
