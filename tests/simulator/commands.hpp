#pragma once

#include "card.hpp"

namespace slotbench::simulator {

/// What a command that has been carried out still has to spend: a fixed time, and then bytes on a route.
struct Cost {
    double fixed_ns = 0;
    double bytes = 0;
    const Route* route = nullptr;

    /// A word that the command delivered, which is the one that a fault damages.
    Contents* delivered_to = nullptr;
    std::uint64_t delivered_word = 0;
};

/// Where and when a command starts.
struct Setting {
    Card* card;
    Fabric* fabric;
    std::vector<const Route*> flows;  ///< that are under way
    double now_ns;
    double slowdown;
    bool repeats_last;  ///< it is the same copy as the one before, so the data is in place already
};

inline constexpr double command_ns = 2000;

/// Does to the buffers what the kernel of shaders/, or the copy engine, would do.
Cost carry_out(const gpu::Command& command, const Setting& setting);

/// "copy", "fill", "barrier", or the kernel's name.
std::string_view name_of(const gpu::Command& command);

std::vector<const Buffer*> buffers_of(const gpu::Command& command);

}  // namespace slotbench::simulator
