#include "slotbench/analysis/judge/verdict.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "slotbench/results/json.hpp"

namespace slotbench::analysis {
namespace {

using results::LinkState;
using results::Verdict;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

/// A card in a Gen4 x16 slot of the CPU, whose copies reach this share of the link that it trained to.
results::CheckedGpu checked_card(std::uint32_t index, LinkState load = {16, 16}, double share = 0.8) {
    const auto address = "0000:0" + std::to_string(index + 1) + ":00.0";
    results::Result result{.device = results::Device{.id = "10de:2684", .address = address, .crosses_pcie = true},
                           .slot = results::Slot{.attachment = results::Attachment::cpu,
                                                 .path = {{.address = address}},
                                                 .link = {address, {}, load, {16, 16}, {16, 16}, load},
                                                 .pcie_errors = 0,
                                                 .links = {{"GPU", address, load, {16, 16}, {16, 16}}},
                                                 .errors = {{address}},
                                                 .uptime_s = 86400}};
    const auto rate = share * load.gb_per_s().value_or(0);
    result.benchmarks = {
        {.name = checked_latency, .headline = results::Point{.value = 700}, .queue = results::QueueUse{}},
        {.name = checked_upload, .headline = results::Point{.value = rate}, .peak_gb_per_s = rate},
        {.name = checked_download, .headline = results::Point{.value = rate}, .peak_gb_per_s = rate}};
    return {.address = address, .result = result, .index = index};
}

results::Result& result_in(results::CheckedGpu& gpu) {
    return gpu.result.value();  // NOLINT(bugprone-unchecked-optional-access)
}

results::Slot& slot_in(results::CheckedGpu& gpu) {
    return result_in(gpu).slot.value();  // NOLINT(bugprone-unchecked-optional-access)
}

std::vector<Verdict> verdicts_on(std::vector<results::CheckedGpu> gpus) {
    std::vector<Verdict> verdicts;
    for (const auto& gpu : judged(results::MachineCheck{.gpus = std::move(gpus)}).gpus) {
        verdicts.push_back(gpu.verdict);
    }
    return verdicts;
}

std::string chief_message(const results::CheckedGpu& gpu) {
    return judged(results::MachineCheck{.gpus = {gpu}}).gpus.at(0).warnings.at(0).message;
}

TEST(Verdict, FollowsFromTheSavedFactsAlone) {
    const auto check = judged(results::MachineCheck{.gpus = {checked_card(0), checked_card(1, {16, 8})},
                                                    .expected = {.link = {{4, 16}}, .min_gb_per_s = 20}});
    EXPECT_EQ(check.summary, "GPU 1 (0000:02:00.0) runs at Gen4 x8 in a Gen4 x16 slot");
    auto saved = std::get<results::MachineCheck>(results::parse_saved_file(results::to_json(check)));
    saved.verdict = Verdict::ok;
    saved.summary.clear();
    saved.gpus.at(1).warnings.clear();
    result_in(saved.gpus.at(1)).warnings.clear();
    EXPECT_EQ(results::to_json(judged(saved)), results::to_json(check));
}

TEST(Verdict, ASlowCardDoesNotPullDownItsOwnYardstick) {
    EXPECT_THAT(verdicts_on({checked_card(0, {16, 16}, 0.69), checked_card(1, {16, 16}, 0.84)}),
                ElementsAre(Verdict::fault, Verdict::ok));
    EXPECT_THAT(verdicts_on({checked_card(0, {16, 16}, 0.73), checked_card(1, {16, 16}, 0.84)}),
                ElementsAre(Verdict::ok, Verdict::ok));
}

TEST(Verdict, AnUnreliableFigureIsNeitherJudgedNorAYardstick) {
    auto busy = checked_card(0, {16, 16}, 0.2);
    auto cached = checked_card(1, {16, 16}, 1.5);
    result_in(busy).warnings.push_back({"unstable"});
    EXPECT_THAT(verdicts_on({busy, cached, checked_card(2)}),
                ElementsAre(Verdict::inconclusive, Verdict::inconclusive, Verdict::ok));
}

TEST(Verdict, ALinkThatTheRateDisprovesIsNoFault) {
    EXPECT_THAT(verdicts_on({checked_card(0, {2.5, 16}, 6)}), ElementsAre(Verdict::inconclusive));
}

TEST(Verdict, ACardInABetterSlotProvesNothingOfThisOnesWiring) {
    auto wired_narrow = checked_card(0, {16, 4});
    slot_in(wired_narrow).links.at(0).best = {16, 8};
    EXPECT_THAT(verdicts_on({wired_narrow, checked_card(1)}), ElementsAre(Verdict::warning, Verdict::ok));
}

TEST(Verdict, ACardBehindTheSameNarrowUplinkIsNoEvidenceAgainstIt) {
    const auto behind_two_switches = [](std::uint32_t index, const std::string& uplink, LinkState load) {
        auto gpu = checked_card(index, {16, 16}, 0.8 * load.width.value_or(0) / 16);
        auto& slot = slot_in(gpu);
        slot.link.narrowest = load;
        slot.links.insert(slot.links.begin(), {{"switch", uplink + ":00.0", load, {16, 16}, {16, 16}},
                                               {"switch", uplink + ":01.0", {16, 16}, {16, 16}, {16, 16}}});
        return gpu;
    };
    const auto narrow = behind_two_switches(0, "0000:40", {16, 8});
    EXPECT_THAT(verdicts_on({narrow, behind_two_switches(1, "0000:40", {16, 8})}),
                ElementsAre(Verdict::warning, Verdict::warning));
    EXPECT_THAT(verdicts_on({narrow, behind_two_switches(1, "0000:80", {16, 16})}),
                ElementsAre(Verdict::fault, Verdict::ok));
}

TEST(Verdict, AGuestsCardIsHeldToItsSiblingsAlone) {
    auto guest = checked_card(0, {2.5, 16});
    slot_in(guest).links.at(0).best = {};
    EXPECT_THAT(verdicts_on({guest}), ElementsAre(Verdict::warning));
    EXPECT_THAT(verdicts_on({guest, checked_card(1)}), ElementsAre(Verdict::warning, Verdict::ok));
    EXPECT_EQ(verdicts_on({guest, checked_card(1), checked_card(2), checked_card(3)}).at(0), Verdict::fault);
}

TEST(Verdict, ErrorsAreHeldToTheLinksRateOverTheTimeOfTheTest) {
    const auto with_replays = [](std::uint64_t replays, double seconds) {
        auto gpu = checked_card(0);
        slot_in(gpu).errors.at(0).replays = replays;
        result_in(gpu).benchmarks.at(1).duration_s = seconds;
        return verdicts_on({gpu}).at(0);
    };
    EXPECT_EQ(with_replays(16, 0.1), Verdict::ok);
    EXPECT_EQ(with_replays(17, 0.1), Verdict::fault);
    EXPECT_EQ(with_replays(160, 600), Verdict::ok);
    EXPECT_EQ(with_replays(161, 600), Verdict::fault);
}

TEST(Verdict, ATunnelHasNoCeilingButItsCableIsNamed) {
    auto docked = checked_card(0, {16, 16}, 0.09);
    slot_in(docked).attachment = results::Attachment::thunderbolt;
    slot_in(docked).path.at(0).tunnel_gbit_per_s = 40;
    EXPECT_THAT(verdicts_on({docked}), ElementsAre(Verdict::ok));
    EXPECT_THAT(chief_message(docked), HasSubstr("40 Gbit/s"));
}

TEST(Verdict, ALinkBehindThunderboltIsNoFaultWithoutErrors) {
    auto docked = checked_card(0, {2.5, 16});
    slot_in(docked).attachment = results::Attachment::thunderbolt;
    EXPECT_THAT(verdicts_on({docked}), ElementsAre(Verdict::warning));
    EXPECT_THAT(chief_message(docked), Not(HasSubstr("riser")));
}

TEST(Verdict, ACauseIsOfferedOnlyWhereItFits) {
    auto slow = checked_card(0, {16, 16}, 0.3);
    auto& card = slot_in(slow).path.at(0);
    card.aspm = "L1";
    card.max_payload_bytes = 128;
    card.payload_limit_bytes = 256;
    EXPECT_THAT(chief_message(slow), ::testing::AllOf(Not(HasSubstr("ASPM")), Not(HasSubstr("Payload"))));
    EXPECT_THAT(chief_message(slow), HasSubstr("Swap it"));
    auto rented = slow;
    slot_in(rented).attachment = results::Attachment::virtual_machine;
    EXPECT_THAT(chief_message(rented), ::testing::AllOf(HasSubstr("other guests"), Not(HasSubstr("Swap it"))));
    card.max_read_request_bytes = 128;
    EXPECT_THAT(chief_message(slow), HasSubstr("Max Read Request"));

    auto noisy = checked_card(0);
    slot_in(noisy).errors.at(0).corrected = 900;
    EXPECT_THAT(chief_message(noisy), Not(HasSubstr("ASPM")));
    slot_in(noisy).path.at(0).aspm = "L1";
    EXPECT_THAT(chief_message(noisy), HasSubstr("ASPM L1"));
}

TEST(Verdict, TheSummaryOfManyFaultsStillFitsALine) {
    results::MachineCheck check;
    for (std::uint32_t index = 0; index < 9; ++index) {
        check.gpus.push_back(checked_card(index, {2.5, 1 + index % 2}));
    }
    const auto summary = judged(check).summary;
    EXPECT_THAT(summary, ::testing::MatchesRegex("GPU 0 Gen1 x1, .* and . more"));
    EXPECT_LE(summary.size(), 93U);
}

/// Up to five healthy cards, whose rates differ by a few percent.
results::MachineCheck any_healthy_machine() {
    results::MachineCheck check;
    for (auto count = *rc::gen::inRange(1U, 6U); count > 0; --count) {
        check.gpus.push_back(checked_card(count - 1, {16, 16}, *rc::gen::inRange(78, 87) / 100.0));
    }
    return check;
}

/// Gives the card one of the faults that docs/checking.md lists.
void break_at_random(results::CheckedGpu& gpu, results::MachineCheck& check) {
    switch (*rc::gen::element(0, 1, 2, 3, 4, 5, 6, 7)) {
        case 0:
            gpu = checked_card(gpu.index.value_or(0), {2.5, 4});
            break;
        case 1:
            gpu = checked_card(gpu.index.value_or(0), {16, 16}, 0.3);
            break;
        case 2:
            slot_in(gpu).errors.at(0).uncorrected = 1;
            break;
        case 3:
            slot_in(gpu).errors.at(0).corrected = 900;
            break;
        case 4:
            result_in(gpu).benchmarks.at(1).data_errors = 1;
            break;
        case 5:
            gpu.result.reset();
            gpu.status = results::Status::failed;
            break;
        case 6:
            check.dropouts.push_back({gpu.address, results::PeerFailure::no_answer, "lost"});
            break;
        default:
            check.peers.push_back({.from = check.gpus.front().address,
                                   .to = gpu.address,
                                   .route = results::PeerRoute::direct,
                                   .status = results::Status::failed,
                                   .failure = results::PeerFailure::wrong_data});
    }
}

RC_GTEST_PROP(VerdictProperties, EachCardGetsItsOwnVerdictWhateverIsWrongWithTheOthers, ()) {
    auto check = any_healthy_machine();
    std::vector<Verdict> due;
    for (auto& gpu : check.gpus) {
        due.push_back(*rc::gen::element(Verdict::ok, Verdict::ok, Verdict::inconclusive, Verdict::fault));
        if (due.back() == Verdict::fault) {
            break_at_random(gpu, check);
        } else if (due.back() == Verdict::inconclusive) {  // slow, but busy
            gpu = checked_card(gpu.index.value_or(0), {16, 16}, 0.3);
            result_in(gpu).other_use = results::OtherUse{.another_slotbench = true};
        }
    }
    const auto once = judged(check);
    RC_ASSERT(std::ranges::equal(once.gpus, due, {}, &results::CheckedGpu::verdict));
    RC_ASSERT(name_of(once.verdict) == name_of(std::ranges::max(due)));
    RC_ASSERT(name_of(once.verdict).size() + 2 + once.summary.size() <= 100U);
    const bool is_settled = judged(once) == once;
    RC_ASSERT(is_settled);
}

RC_GTEST_PROP(VerdictProperties, SharingALinkWarnsOnlyOfASumThatFallsShort, ()) {
    auto check = any_healthy_machine();
    const double alone = 25;
    const int percent = *rc::gen::element(10, 50, 75, 85, 100);
    results::SharedLink link{.address = "0000:40:00.0", .link = {16, 16}};
    for (const auto& gpu : check.gpus) {
        link.gpus.push_back(gpu.address);
        link.alone_gb_per_s.push_back(alone);
        link.together_gb_per_s.push_back(alone * percent / 100 / static_cast<double>(check.gpus.size()));
    }
    link.devices = link.gpus;
    link.overlapped = *rc::gen::arbitrary<bool>();
    check.shared_links = {link};
    const auto due = percent < 80 && link.overlapped ? Verdict::warning : Verdict::ok;
    RC_ASSERT(name_of(judged(check).verdict) == name_of(due));
}

TEST(NameOfGpus, ADeviceWithNoNumberDoesNotPassForGpu0) {
    const results::CheckedGpu card{.address = "0000:01:00.0", .index = 1, .name = "Radeon"};
    const results::CheckedGpu unnumbered{.address = "0000:02:00.0", .name = "Radeon"};
    const results::CheckedGpu software{.name = "llvmpipe (LLVM 15.0.6, 256 bits)"};
    EXPECT_EQ(name_of_gpus({&card, &unnumbered, &software}), "Each of GPUs 1, 0000:02:00.0, llvmpipe");
}

}  // namespace
}  // namespace slotbench::analysis
