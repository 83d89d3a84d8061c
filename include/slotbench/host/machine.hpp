#pragma once

#include <optional>

#include "slotbench/host/files.hpp"
#include "slotbench/results/machine.hpp"

namespace slotbench::host {

/// Board, BIOS, CPU, system and link power setting, with a default name and an opaque id that holds across boots and
/// users. A stand-in for /sys supplies the board, BIOS and link power setting. `iommu` is left unknown: it is set for
/// each device (PciFacts).
results::Platform describe_platform(const std::optional<Path>& sysfs);

/// For the screen. It is saved only where the user asks.
std::optional<std::string> host_name();

}  // namespace slotbench::host
