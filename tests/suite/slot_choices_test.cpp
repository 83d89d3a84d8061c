#include <gmock/gmock.h>

#include "slotbench/suite/run.hpp"
#include "support/refusal.hpp"

namespace slotbench::suite {
namespace {

using testing::refusal_of;

TEST(NumaChoice, DefaultsToTheGpusNodeWhereThatCanBeUsed) {
    const std::vector<host::NumaNode> nodes{{0, {0, 1}}, {1, {}}, {2, {}, false}};
    const auto ids = [&](const std::optional<std::string>& choice, std::optional<int> gpu_node) {
        std::vector<int> chosen;
        for (const auto& node : choose_numa_nodes(choice, gpu_node, nodes)) {
            chosen.push_back(node ? node->id : -1);
        }
        return chosen;
    };
    EXPECT_EQ(ids({}, 1), std::vector{1});
    EXPECT_EQ(ids({}, 2), std::vector{-1});
    EXPECT_EQ(ids({}, {}), std::vector{-1});
    EXPECT_EQ(ids("0", 1), std::vector{0});
    EXPECT_EQ(ids("all", {}), (std::vector{0, 1}));
    for (const auto* choice : {"2", "7", "-1", "near", ""}) {
        EXPECT_THAT(refusal_of([&] { ids(choice, 0); }), ::testing::EndsWith("0, 1, all.")) << choice;
    }
}

}  // namespace
}  // namespace slotbench::suite
