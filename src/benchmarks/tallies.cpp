#include "slotbench/benchmarks/tallies.hpp"

#include <cstring>

#include "shared.h"

namespace slotbench::benchmarks {

Tallies::Tallies(Session& session)
    : counters_(session.allocate(Place::vram, std::uint64_t{4} * shared::tally_word(2, 0, 0))),
      copy_(session.allocate(Place::cached_host, counters_.size_bytes())) {}

gpu::Step Tallies::clear() const {
    return [this](VkCommandBuffer commands) { vkCmdFillBuffer(commands, counters_.handle(), 0, VK_WHOLE_SIZE, 0); };
}

gpu::Step Tallies::fetch() const {
    std::memset(copy_.words(), 0, copy_.size_bytes());  // or the last counts could pass for new ones
    return [this](VkCommandBuffer commands) {
        gpu::record_copy(commands, counters_, copy_, {0, 0, copy_.size_bytes()});
    };
}

std::uint64_t Tallies::total(std::uint32_t tally, std::uint32_t field) const {
    std::uint64_t sum = 0;
    for (std::uint32_t slot = 0; slot < shared::tally_slots; ++slot) {
        sum += copy_.words()[shared::tally_word(tally, slot, field)];
    }
    return sum;
}

}  // namespace slotbench::benchmarks
