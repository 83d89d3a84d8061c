#include "tallies.hpp"

#include <cstring>

namespace slotbench::benchmarks {

Tallies::Tallies(gpu::Device& device)
    : counters_(allocate(device, Memory::vram, std::uint64_t{4} * shared::tally_word(2, 0, 0))),
      copy_(allocate(device, Memory::host_readback, counters_->size_bytes())) {
    take();
}

gpu::Steps Tallies::around(gpu::Steps steps) const {
    steps.insert(steps.begin(), {"clear tallies", {gpu::Fill{buffer()}}});
    steps.push_back({"fetch tallies", {gpu::Copy{buffer(), copy_.get(), copy_->size_bytes()}}});
    return steps;
}

std::array<Tally, 2> Tallies::take() {
    std::array<Tally, 2> totals;
    for (std::uint32_t tally = 0; tally < totals.size(); ++tally) {
        for (std::uint32_t slot = 0; slot < shared::tally_slots; ++slot) {
            const auto* counts = copy_->words() + shared::tally_word(tally, slot, 0);
            totals.at(tally).workgroups += counts[shared::tally_workgroups];
            totals.at(tally).errors += counts[shared::tally_errors];
            totals.at(tally).reads += counts[shared::tally_reads];
            totals.at(tally).ran_dry += counts[shared::tally_ran_dry];
        }
    }
    std::memset(copy_->words(), 0, copy_->size_bytes());
    return totals;
}

}  // namespace slotbench::benchmarks
