#include <gmock/gmock.h>

#include <map>

#include "slotbench/suite/cards.hpp"

namespace slotbench::suite {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// A letter for each card: n NVIDIA, a AMD, d a dead NVIDIA card, w a withheld one.
Numbers cards_left(std::string_view cards, const std::map<std::string, std::string>& variables) {
    Machine machine;
    for (const char letter : cards) {
        auto& card = machine.cards.emplace_back();
        card.id = letter == 'a' ? "1002:744c" : "10de:20b0";
        card.gpu_index = machine.cards.size() - 1;
        card.gpu_uuid = std::string(8, static_cast<char>('a' + machine.cards.size() - 1)) + "-0000";
        card.access = letter == 'd' ? Access::dead : letter == 'w' ? Access::withheld : Access::offered;
    }
    const auto environment = [&](const char* name) {
        return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
    };
    Numbers numbers;
    for (const auto& card : confine(machine, environment).cards) {
        numbers.push_back(card.gpu_index.value_or(0));
    }
    return numbers;
}

TEST(Confinement, ReadsAListAsCudaDoes) {
    EXPECT_EQ(cards_left("nnn", {}), (Numbers{0, 1, 2}));
    EXPECT_EQ(cards_left("nnn", {{"CUDA_VISIBLE_DEVICES", "2, 0"}}), (Numbers{0, 2}));
    EXPECT_EQ(cards_left("nnn", {{"CUDA_VISIBLE_DEVICES", "1,-1,2"}}), Numbers{1});
    EXPECT_EQ(cards_left("nnn", {{"CUDA_VISIBLE_DEVICES", "GPU-cc"}}), Numbers{2});
    EXPECT_EQ(cards_left("nnn", {{"CUDA_VISIBLE_DEVICES", ""}}), Numbers{});
}

TEST(Confinement, FollowsSlurmsRenumberingInADeviceCgroup) {
    const std::map<std::string, std::string> job{{"CUDA_VISIBLE_DEVICES", "0,1"}, {"SLURM_STEP_GPUS", "2,3"}};
    EXPECT_EQ(cards_left("ddnn", job), (Numbers{2, 3}));
    EXPECT_EQ(cards_left("wwnd", job), (Numbers{2, 3}));
    EXPECT_EQ(cards_left("dn", {{"CUDA_VISIBLE_DEVICES", "0"}, {"SLURM_JOB_GPUS", "0"}}), Numbers{0});
}

TEST(Confinement, EachMakerHasItsOwnVariables) {
    EXPECT_EQ(cards_left("nnaa", {{"CUDA_VISIBLE_DEVICES", "1"}}), (Numbers{1, 2, 3}));
    EXPECT_EQ(cards_left("nnaa", {{"HIP_VISIBLE_DEVICES", "1"}}), (Numbers{0, 1, 3}));
    EXPECT_EQ(cards_left("aa", {{"CUDA_VISIBLE_DEVICES", "1"}}), Numbers{1});
    EXPECT_EQ(cards_left("aaaa", {{"ROCR_VISIBLE_DEVICES", "2,3"}, {"HIP_VISIBLE_DEVICES", "1"}}), Numbers{3});
    EXPECT_EQ(cards_left("aaaa", {{"ROCR_VISIBLE_DEVICES", "2,3"}, {"HIP_VISIBLE_DEVICES", "2,3"}}), (Numbers{2, 3}));
}

TEST(Confinement, AWithheldCardIsLeftOutUnlessNoneCanBeOpened) {
    EXPECT_EQ(cards_left("wnd", {}), (Numbers{1, 2}));
    EXPECT_EQ(cards_left("ww", {}), (Numbers{0, 1}));
}

}  // namespace
}  // namespace slotbench::suite
