#pragma once

#include "commands.hpp"

namespace slotbench::simulator {

/// How many times longer a load takes on a link that is so full. It follows an H100: 1.1 at 40 %, 3.3 when full.
double queueing_factor(double utilisation);

/// A kernel's loads from one buffer, through the GPU's cache and TLB.
class Loads {
public:
    Loads(const Setting& setting, const Buffer& buffer, std::uint32_t chain_key);

    std::uint32_t load(std::uint64_t word);
    /// Follows a chain, and gives the word on which it ends.
    std::uint32_t chase(std::uint32_t start_word, std::uint64_t loads);
    /// Gives the checksum.
    std::uint32_t warm(const shared::ChaseArguments& arguments);

    double spent_ns = 0;
    double idle_miss_ns;
    double miss_ns;
    double utilisation = 0;
    const Route* route = nullptr;  ///< null for the GPU's own VRAM

private:
    Card* card_;
    const Contents* contents_;
    std::uint64_t size_words_;
    std::uint64_t* line_stamps_;
    std::uint64_t* page_stamps_;
    double hit_ns_;
};

}  // namespace slotbench::simulator
