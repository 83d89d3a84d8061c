#include <gmock/gmock.h>

#include "slotbench/suite/acceptance.hpp"
#include "slotbench/suite/numa_choice.hpp"
#include "slotbench/suite/slot_watch.hpp"
#include "support/refusal.hpp"

namespace slotbench::suite {
namespace {

using testing::refusal_of;
using ::testing::StartsWith;

TEST(SlotOptions, AreReadOrRefused) {
    EXPECT_EQ(parse_attachment("Switch"), results::Attachment::pcie_switch);
    EXPECT_THAT(refusal_of([] { parse_attachment("pch"); }), ::testing::HasSubstr("cpu, chipset"));
    EXPECT_EQ(parse_expected_gpus("8"), 8U);
    for (const auto* text : {"", "-1", "two", "1.5", "99999999999"}) {
        EXPECT_THAT(refusal_of([&] { parse_expected_gpus(text); }), StartsWith("2: ")) << text;
    }
    for (const auto* text : {"5x16", "Gen5X16", "5.0 x16"}) {
        const auto link = parse_expected_link(text);
        EXPECT_EQ(std::pair(link.generation, link.width), std::pair(5U, 16U)) << text;
    }
    for (const auto* text : {"", "4", "x16", "5x", "0x16", "16x5", "5x3", "5x16x2", "-5x16"}) {
        EXPECT_THAT(refusal_of([&] { parse_expected_link(text); }), StartsWith("2: ")) << text;
    }
}

TEST(ExpectedLinks, AreJudgedUnderLoad) {
    const auto shortfall = [](results::LinkState idle, results::LinkState load) {
        const results::Result result{.slot = results::Slot{.link = {.idle = idle, .load = load}}};
        return link_shortfall({4, 8}, result).value_or("");
    };
    EXPECT_EQ(shortfall({2.5, 8}, {16, 8}), "");
    EXPECT_EQ(shortfall({}, {32, 16}), "");
    EXPECT_EQ(shortfall({16, 8}, {}), "");
    EXPECT_THAT(shortfall({16, 8}, {8, 16}), ::testing::HasSubstr("ran at 3x16"));
    EXPECT_THAT(shortfall({}, {32, 4}), ::testing::HasSubstr("ran at 5x4"));
    EXPECT_THAT(shortfall({2.5, 8}, {}), ::testing::HasSubstr("could be read"));
    EXPECT_TRUE(link_shortfall({1, 1}, {}));
}

TEST(ExpectedLinks, AreMissedByALinkThatDroppedInASoak) {
    results::Result result{.slot = results::Slot{.link = {.load = {16, 16}}}};
    result.benchmarks.push_back({.link_health = results::LinkHealth{.slowest = {2.5, 4}}});
    EXPECT_THAT(link_shortfall({4, 16}, result).value_or(""), ::testing::HasSubstr("ran at 1x4"));
}

TEST(ExpectedLinks, AreMissedByADegradedUplinkButNotByANarrowOne) {
    const results::Result result{.slot = results::Slot{.link = {.load = {16, 16}}}};
    EXPECT_THAT(link_shortfall({4, 16}, result, {{"0000:02:00.0", {2.5, 4}, {16, 16}}}).value_or(""),
                ::testing::HasSubstr("0000:02:00.0 ran at 2.5 GT/s x4"));
    EXPECT_FALSE(link_shortfall({4, 16}, result, {{"0000:02:00.0", {16, 4}, {16, 4}}}));
    EXPECT_FALSE(link_shortfall({4, 16}, result, {{"0000:02:00.0", {16, 16}, {32, 16}}}));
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
