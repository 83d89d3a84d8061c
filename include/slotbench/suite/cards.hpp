#pragma once

#include <functional>

#include "slotbench/suite/machine.hpp"

// Which of the machine's cards a command is to measure.

namespace slotbench::suite {

/// The cards that the user or the scheduler has given to this process.
struct Confinement {
    std::vector<Card> cards;
    std::string variable;  ///< the one that left the others out; empty if none did
    std::size_t left_out = 0;

    /// For the screen. Empty if no card was left out.
    [[nodiscard]] std::string sentence() const;
};

/// A variable's value, which may be empty, or nothing if it is unset.
using Environment = std::function<std::optional<std::string>(const char* name)>;

/// Follows CUDA_VISIBLE_DEVICES, its AMD and Intel twins, and Slurm's variables. Vulkan itself ignores them all.
Confinement confine(const Machine& machine, const Environment& environment);
/// By this process's own variables.
Confinement confine(const Machine& machine);

/// For the screen, where some of these are measured through CUDA though the user did not ask for it. Otherwise empty.
std::string remark_on_api(const Machine& machine, const std::vector<gpu::DeviceInfo>& devices);

/// What a short number in --device means.
enum class Numbering { as_devices_lists, as_nvidia_smi };

/// The cards that --device names, in its order: a list of numbers, addresses, UUIDs or parts of names. A card that is
/// named twice comes twice, and all are then marked simulated. Throws Error(bad_input) for a name that fits none.
std::vector<Card> cards_named(const Machine& machine, const std::string& list, Numbering numbering);

}  // namespace slotbench::suite
