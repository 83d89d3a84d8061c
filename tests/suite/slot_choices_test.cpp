#include <gmock/gmock.h>

#include "slotbench/suite/run.hpp"
#include "support/refusal.hpp"

namespace slotbench::suite {
namespace {

using testing::refusal_of;
using ::testing::StartsWith;

TEST(SlotOptions, AreReadOrRefused) {
    for (const auto* text : {"5x16", "Gen5X16", "5.0 x16", "PCIe 5.0 x16", "pcie gen 5 x 16"}) {
        const auto link = parse_expected_link(text);
        EXPECT_EQ(std::pair(link.generation, link.width), std::pair(5U, 16U)) << text;
    }
    for (const auto* text : {"", "4", "x16", "5x", "0x16", "16x5", "5x3", "5x16x2", "-5x16"}) {
        EXPECT_THAT(refusal_of([&] { parse_expected_link(text); }), StartsWith("2: ")) << text;
    }
}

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
