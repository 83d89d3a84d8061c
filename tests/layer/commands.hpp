#pragma once

#include "hooks.hpp"

namespace posing {

struct Timestamp {
    VkQueryPool pool;
    std::uint32_t query;
    double after_ns;  ///< from the start of the command buffer
};

/// A command buffer's course on the simulated clock.
struct Timeline {
    double length_ns = 0;
    std::vector<Timestamp> timestamps;
};

const Timeline& timeline_of(VkCommandBuffer commands);

}  // namespace posing
