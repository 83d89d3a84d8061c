#include "benchmarks/common/chain.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <numeric>
#include <set>

#include "slotbench/base/error.hpp"

namespace slotbench::benchmarks {
namespace {

/// The words that a real walk through written memory loads from, for one lap.
std::vector<std::uint32_t> walk_one_lap(const Chain& chain, std::uint64_t buffer_bytes) {
    std::vector<std::uint32_t> words(buffer_bytes / 4, ~0U);
    write_chain_and_flush(words.data(), chain);
    std::vector<std::uint32_t> visited{word_after(chain, 0, 0)};
    for (std::uint32_t load = 0; load < chain.count; ++load) {
        visited.push_back(words.at(visited.back()));
    }
    RC_ASSERT(visited.back() == visited.front());
    visited.pop_back();
    return visited;
}

RC_GTEST_PROP(Chain, IsOneCycleThroughEveryElement, (std::uint32_t key, bool shuffled)) {
    const auto stride = 4 * *rc::gen::inRange(1U, 70U);
    const auto size = stride + *rc::gen::inRange(0U, 60'000U);
    const auto chain = plain_chain(size, stride, shuffled, key);
    const auto visited = walk_one_lap(chain, size);
    RC_ASSERT(std::set(visited.begin(), visited.end()).size() == size / stride);

    const auto start = *rc::gen::inRange(0U, 100'000U);
    const auto loads = *rc::gen::inRange(0U, 100'000U);
    RC_ASSERT(word_after(chain, start, loads) == visited[(start + loads) % visited.size()]);
    RC_ASSERT(sum_of_lap(chain) == std::accumulate(visited.begin(), visited.end(), 0U));
}

RC_GTEST_PROP(Chain, AMissChainSharesNoPairOfLinesAndLeavesEachPageASpareSlot, (std::uint32_t key)) {
    const auto count = *rc::gen::inRange(1U, 1500U);
    const std::uint64_t offset = 4096 * *rc::gen::inRange<std::uint64_t>(0, 4);
    std::set<std::uint64_t> pairs_of_lines;
    for (const std::uint64_t word : walk_one_lap(miss_chain(offset, count, key), offset + miss_chain_bytes(count))) {
        RC_ASSERT(4 * word >= offset);
        RC_ASSERT(4 * word % 4096 >= 256U);
        pairs_of_lines.insert(4 * word / 256);
    }
    RC_ASSERT(pairs_of_lines.size() == count);
}

TEST(Chain, NoStepIsCommonEnoughForAPrefetcherToLearn) {
    for (const std::uint32_t count : {256U, 288U, 5000U}) {
        for (std::uint32_t key = 0; key < 20; ++key) {
            const auto chain = miss_chain(0, count, key * 0x9e3779b1U);
            std::map<std::uint32_t, std::uint32_t> steps;
            for (std::uint32_t position = 0; position < count; ++position) {
                const auto step = word_after(chain, position, 1) - word_after(chain, position, 0);
                ASSERT_LT(++steps[step], count / 20) << count << " elements, key " << key;
            }
        }
    }
}

TEST(Chain, SizesThatCannotHoldOneAreUnsupported) {
    EXPECT_THROW(plain_chain(64, 128, true, 0), Unsupported);
    EXPECT_THROW(plain_chain(std::uint64_t{32} << 30U, 128, true, 0), Unsupported);
}

}  // namespace
}  // namespace slotbench::benchmarks
