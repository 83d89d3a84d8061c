// What the kernels and the host must agree on. It compiles as GLSL, as CUDA and as C++.
#ifndef SLOTBENCH_SHARED_H
#define SLOTBENCH_SHARED_H

#ifdef __cplusplus
#define SHARED_FUNCTION inline
namespace slotbench::shared {
using uint = __UINT32_TYPE__;  // CUDA is compiled without any system header
#else
#define SHARED_FUNCTION
#endif

const uint workgroup_size = 256U;

// Test data: no two words of a buffer are alike, so a word out of place is seen.
const uint pattern_step = 0x9e3779b1U;
SHARED_FUNCTION uint pattern_word(uint index, uint key) {
    return index * pattern_step + key;
}

// One cycle through `count` elements. Each holds the word index of the next. The order is computed and not stored, so
// that any thread, or the host, can tell where the walk stands after any number of loads.
struct Chain {
    uint first_word;
    uint count;
    uint stride_words;
    uint order_bits;  // enough to count the elements; 0 keeps them in linear order
    uint key;
    uint per_page;  // if not 0, each run of so many elements follows a spare slot
};

// A keyed permutation of the next power of two, applied until it lands inside the chain.
SHARED_FUNCTION uint element_at(Chain chain, uint position) {
    if (chain.order_bits == 0U) {
        return position;
    }
    uint mask = 0xffffffffU >> (32U - chain.order_bits);
    uint shift = (chain.order_bits + 1U) / 2U;
    uint x = position;
    do {
        x = (x * 0x85ebca6bU + chain.key) & mask;
        x = ((x ^ (x >> shift)) * 0xc2b2ae35U + (chain.key >> 11U)) & mask;
        x = ((x ^ (x >> shift)) * 0x27d4eb2fU + (chain.key >> 21U)) & mask;
        x ^= x >> shift;
    } while (x >= chain.count);
    return x;
}

SHARED_FUNCTION uint word_of_element(Chain chain, uint element) {
    uint spare_slots = chain.per_page == 0U ? 0U : element / chain.per_page + 1U;
    return chain.first_word + (element + spare_slots) * chain.stride_words;
}

// Positions run on into a second lap, and no further.
SHARED_FUNCTION uint word_at(Chain chain, uint position) {
    return word_of_element(chain, element_at(chain, position >= chain.count ? position - chain.count : position));
}

const uint loads_per_round = 16U;
const uint warm_nothing = 0U;
const uint warm_whole_lap = 1U;
const uint warm_page_tables = 2U;

struct ChaseArguments {
    Chain chain;
    uint start_position;
    uint start_word;
    uint rounds;
    uint warming;
    uint workgroup;  // the one that works; the others leave at once
    uint report;
    uint zero;  // a zero that the compiler cannot see
};

struct ChaseReport {
    uint end_word;
    uint rounds_plus_one;
    uint warming_sum;
};

struct WriteChainArguments {
    Chain chain;
    uint first_position;
    uint count;
};

// Workgroups add to counters in VRAM, spread over lines so that the adding does not hold them up.
const uint tally_slots = 64U;
const uint tally_slot_words = 32U;
const uint tally_workgroups = 0U;
const uint tally_errors = 1U;
const uint tally_reads = 2U;
const uint tally_ran_dry = 3U;
const uint tally_stop = 16U;
SHARED_FUNCTION uint tally_word(uint tally, uint slot, uint field) {
    return (tally * tally_slots + slot % tally_slots) * tally_slot_words + field;
}

const uint pattern_words_per_workgroup = workgroup_size * 16U;
const uint pattern_fills = 0U;
const uint pattern_checks = 1U;

struct PatternArguments {
    uint first_word;
    uint count;
    uint step_words;
    uint key;
};

// A tile is 4 KiB. A workgroup reads four tiles a step.
const uint tile_vectors = 256U;
const uint tiles_per_step = 4U;

struct ReadArguments {
    uint tiles;
    uint first_tile;
    uint tiles_between_workgroups;
    uint steps;
    uint workgroups;
    uint key;
    uint tally;
};

const uint copy_vectors_per_workgroup = workgroup_size * 4U;

struct CopyArguments {
    uint first_vector;
    uint count;
};

struct LoadedArguments {
    ChaseArguments chase;
    uint threads;
    uint first_vector;
    uint vectors;
    uint start;  // among those vectors, which are read as a ring
    uint most_reads;
    uint key;
    uint tally;
};

const uint most_clock_readings = 2049U;

struct TailArguments {
    ChaseArguments chase;
    uint first_reading;
};

struct DoorbellArguments {
    uint first_ring;
    uint rings;
    uint poll_rounds;
};

#ifdef __cplusplus
}  // namespace slotbench::shared
#endif

#endif
