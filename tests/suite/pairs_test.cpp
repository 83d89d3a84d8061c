#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "slotbench/suite/together.hpp"

namespace slotbench::suite {
namespace {

TEST(Pairs, UpToSixteenGpusHaveEveryOrderedPairOnce) {
    for (std::size_t gpus = 0; gpus <= 16; ++gpus) {
        const auto pairs = pairs_to_measure(gpus);
        EXPECT_EQ(pairs.size(), gpus * (gpus - 1));
        EXPECT_EQ(std::set(pairs.begin(), pairs.end()).size(), pairs.size());
        EXPECT_TRUE(std::ranges::none_of(pairs, [](GpuPair pair) { return pair.first == pair.second; }));
    }
}

TEST(Pairs, ASampleHasEveryGpuEquallyOftenAndEachPairBothWays) {
    for (const std::size_t gpus : {17, 18, 32, 60}) {
        const auto pairs = pairs_to_measure(gpus);
        const std::set sample(pairs.begin(), pairs.end());
        EXPECT_LE(pairs.size(), 240U);
        for (std::size_t gpu = 0; gpu < gpus; ++gpu) {
            EXPECT_EQ(std::ranges::count(pairs, gpu, &GpuPair::second) * gpus, pairs.size());
            EXPECT_TRUE(sample.contains({gpu, (gpu + 1) % gpus}) && sample.contains({gpu, (gpu + gpus / 2) % gpus}));
        }
        EXPECT_TRUE(std::ranges::all_of(pairs, [&](GpuPair pair) {
            return sample.contains({pair.second, pair.first});
        }));
    }
}

}  // namespace
}  // namespace slotbench::suite
