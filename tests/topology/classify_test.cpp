#include "slotbench/topology/classify.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

#include "slotbench/base/text.hpp"
#include "slotbench/topology/device_kinds.hpp"
#include "slotbench/topology/known_ids.hpp"
#include "slotbench/topology/tree_text.hpp"
#include "slotbench/topology/uplinks.hpp"

namespace slotbench::topology {
namespace {

using results::Attachment;
using results::Basis;
using results::LinkState;
using results::PciTree;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A chain of IDs from a root port at `root` down to a GPU, each on a bus of its own.
PciTree chain(std::string_view ids, const std::string& root = "0000:00:01.0") {
    PciTree tree;
    for (const auto id : split(ids, ' ')) {
        const bool first = tree.devices.empty();
        tree.devices.push_back({.address = first ? root : fmt::format("0000:{:02x}:00.0", tree.devices.size()),
                                .id = std::string(id),
                                .pci_class = "0604",
                                .parent = first ? std::nullopt : std::optional(tree.devices.back().address)});
    }
    tree.devices.back().pci_class = "0300";
    return tree;
}

Placement place_last(const PciTree& tree) {
    return classify(tree, tree.devices.back().address);
}

std::string verdict(const PciTree& tree) {
    const auto placement = place_last(tree);
    const auto count = [](const auto& hops) { return hops ? std::to_string(*hops) : "?"; };
    return fmt::format("{} {} {}{}", results::name_of(placement.attachment), count(placement.chipset_hops),
                       count(placement.switch_hops), placement.basis == Basis::inferred ? " inferred" : "");
}

TEST(Classify, FollowsTheRules) {
    struct Case {
        const char* ids;
        const char* expected;
        const char* root = "0000:00:01.0";
    };
    for (const auto& each : std::vector<Case>{
             {"1022:14db 10de:2684", "cpu 0 0"},
             {"1022:14db 1022:43f4 1022:43f5 1022:43f4 1022:43f5 10de:2684", "chipset 2 0"},
             {"1022:1483 1022:57ad 1022:57a3 1b21:1184 1b21:1184 10de:2684", "chipset 1 1"},
             {"1022:14db 1022:43f4 1022:43f5 1002:1478 1002:1479 1002:744c", "chipset 1 0"},
             {"1022:1453 1022:1470 1022:1471 1002:687f", "cpu 0 0"},
             {"1022:14dd 1002:164e", "integrated 0 0"},
             {"8086:46a6", "integrated 0 0"},
             {"8086:7f38 10de:2684", "chipset 1 0", "0000:80:1c.0"},
             {"8086:ae4d 8086:e2ff 8086:e2f0 8086:e20b", "cpu 0 0", "0000:00:06.0"},
             {"8086:43c6 10de:2684", "chipset 1 0"},  // under 1022 the same number is no root port
             {"1002:5a16 10de:1b80", "northbridge 0 0"},
             {"1002:43a0 10de:1b80", "chipset 1 0"},
             {"1002:5a16 10b5:8747 10b5:8747 10de:1b80", "switch 0 1"},
             {"8086:2030 abcd:0001 abcd:0002 abcd:0001 abcd:0002 10de:20b0", "switch 0 2"},
             {"8086:a340 8086:15da 8086:15da 8086:15d3 8086:15d3 10de:2684", "thunderbolt 1 0"},
             {"1022:14ef 1b21:2463 1b21:2463 10de:2684", "thunderbolt 0 0"},
             {"1022:14db 1b21:2421 1b21:2423 1b21:2461 1b21:2461 10de:2684", "thunderbolt 0 0"},
             {"1022:1483 1a03:1150 1a03:2000", "cpu 0 0"},
             {"1022:1483 abcd:0001 102b:0522", "cpu 0 0"},  // a lone bridge is no switch
             {"1022:1483 1b21:1080 abcd:0001 abcd:0002 102b:0522", "cpu 0 0"},
             {"1b36:000c 10de:2330", "virtual ? ?"},
             {"1b36:000c 104c:8232 104c:8233 10de:2330", "virtual ? ?"},
             {"1022:ffff 10de:2684", "unknown ? 0"},
             {"10de:0378 10de:0191", "unknown ? 0"},
             {"1022:ffff 1022:43f4 1022:43f5 10de:2684", "chipset 1 0"},
             {"1022:ffff 10b5:8747 10b5:8747 10de:2684", "switch ? 1"},
             {"8086:ffff 10de:2684", "cpu 0 0 inferred", "0000:00:06.0"},
             {"8086:ffff 10de:2684", "chipset 1 0 inferred", "0000:80:1b.4"},
             {"8086:ffff 8086:15ef 8086:15ef 10de:2684", "thunderbolt 0 0 inferred", "0000:00:07.1"},
             {"8086:ffff 10de:2684", "unknown ? 0", "0000:00:13.0"},
             {"1022:ffff 1002:ffff", "integrated 0 0 inferred", "0000:00:08.1"},
             {"14e4:2712 1022:1470 1022:1471 1002:687f", "cpu 0 0"},
             {"1def:e101 10de:2684", "cpu 0 0"},
             {"1def:ffff 10de:2684", "cpu 0 0 inferred"},
             {"10de:22b2 10de:2684", "cpu 0 0"},
             {"10de:3fff 10de:2684", "cpu 0 0 inferred"},
             {"1022:ffff 10de:2684", "cpu 0 0 inferred", "0000:40:03.1"},
             {"8086:ffff 10de:2684", "cpu 0 0 inferred", "0000:4a:07.0"},
             {"8086:25e7 10de:2684", "northbridge 0 0", "0000:00:07.0"},
             {"1022:1483 1022:14c7 1002:14c8 1002:740f", "cpu 0 0"},
             {"1022:1483 1022:fff0 1002:fff1 1002:ffff", "cpu 0 0 inferred"},
             {"1022:14db 1022:43ff 1022:43fe 1002:67df", "chipset 1 0 inferred"},
             {"1022:14db 1022:43ff 1022:43fe 10de:2684", "chipset 1 0 inferred"},
             {"1022:14db 1002:fff0 1002:fff1 1002:ffff", "cpu 0 0 inferred"},
         }) {
        EXPECT_EQ(verdict(chain(each.ids, each.root)), each.expected) << each.ids;
    }
}

TEST(Classify, UnlistedBridgesAboveTwoGpusAreASwitch) {
    auto tree = chain("1022:14db 1002:fff0 1002:fff1 1002:ffff");
    tree.devices.push_back({"0000:02:01.0", "1002:fff1", "0604", "0000:01:00.0"});
    tree.devices.push_back({"0000:04:00.0", "1002:ffff", "0300", "0000:02:01.0"});
    EXPECT_EQ(verdict(tree), "switch 0 1");
}

TEST(Classify, ARemovableDeviceBehindUnlistedBridgesIsTunnelled) {
    auto tree = chain("1022:14db abcd:0001 abcd:0001 10de:2684");
    tree.devices.back().removable = true;
    EXPECT_EQ(verdict(tree), "thunderbolt 0 1 inferred");
}

TEST(Classify, TheHypervisorBitAloneDoesNotHideRealPorts) {
    auto tree = chain("8086:460d 10de:2684");
    tree.under_hypervisor = true;
    EXPECT_EQ(verdict(tree), "cpu 0 0");
    EXPECT_THAT(place_last(tree).notes, ElementsAre(HasSubstr("hypervisor")));
    tree.devices.push_back({"0000:00:02.0", "8086:4680", "0300"});
    EXPECT_EQ(verdict(tree), "integrated 0 0");

    auto guest = chain("10de:2330");
    guest.under_hypervisor = true;
    EXPECT_EQ(verdict(guest), "virtual ? ? inferred");
}

TEST(Classify, HyperVsHostOnAnUnlistedPlatformIsNoGuest) {
    auto tree = chain("8086:ffff 10de:2684", "0000:00:06.0");
    tree.under_hypervisor = true;
    EXPECT_EQ(verdict(tree), "cpu 0 0 inferred");
}

TEST(Classify, AGuestIsKnownByItsOtherDevices) {
    for (const auto* ids : {"10de:2330", "8086:3420 10de:2330"}) {
        for (const auto* host_bridge : {"8086:0d57", "8086:29c0"}) {
            auto tree = chain(ids);
            tree.devices.insert(tree.devices.begin(), {"0000:00:00.0", host_bridge, "0600"});
            EXPECT_EQ(place_last(tree).attachment, Attachment::virtual_machine) << ids << " " << host_bridge;
        }
    }
}

TEST(Classify, BrokenListsAreUnknown) {
    auto tree = chain("1022:14db 10de:2684");
    EXPECT_TRUE(classify(tree, "0000:77:00.0").path.empty());
    for (const auto* parent : {"0000:01:00.0", "0000:00:01.0", "0000:77:00.0"}) {
        tree.devices.front().parent = parent;
        EXPECT_EQ(verdict(tree), "unknown ? ?");
    }
}

TEST(Links, TheSlotsLinkIsAtTheCardsEdge) {
    auto tree = chain("1022:14db 1002:1478 1002:1479 1002:73bf");
    tree.devices[0].max_link = {32, 4};
    tree.devices[1].link = {2.5, 4};
    tree.devices[1].max_link = tree.devices[3].link = tree.devices[3].max_link = {16, 16};
    const auto slot = to_slot(place_last(tree));
    EXPECT_EQ(slot.link.address, "0000:01:00.0");
    EXPECT_EQ(slot.link.idle, (LinkState{2.5, 4}));
    EXPECT_EQ(slot.link.best, (LinkState{16, 4}));
    EXPECT_EQ(slot.link.card_max, (LinkState{16, 16}));
    EXPECT_THAT(slot.route, ElementsAre("CPU", "GPU"));
}

TEST(Links, AnIdleLinkIsNotTakenForTheNarrowest) {
    auto tree = chain("1022:1483 1022:43e9 1022:43ea 10de:2684");
    tree.devices[0].max_link = tree.devices[1].max_link = tree.devices[1].link = {8, 4};
    tree.devices[2].max_link = tree.devices[3].max_link = {16, 8};
    tree.devices[3].link = {2.5, 8};
    const auto placement = place_last(tree);
    EXPECT_EQ(placement.narrowest_link()->address, "0000:01:00.0");
    EXPECT_EQ(to_slot(placement).link.narrowest, (LinkState{8, 4}));
}

TEST(Links, AnUnreadablePortLeavesTheBestUnknownUntilTheCardReachesItsLimit) {
    EXPECT_EQ(link_between(nullptr, {.link = {2.5, 16}, .max_link = {32, 16}}).best, (LinkState{std::nullopt, 16}));
    EXPECT_EQ(link_between(nullptr, {.link = {32, 16}, .max_link = {32, 16}}).best, (LinkState{32, 16}));
}

TEST(Links, ATunnelsPlaceholderIsNoLimit) {
    auto tree = chain("8086:9a23 8086:15ef 8086:15ef 10de:2684");
    tree.devices[0].max_link = tree.devices[1].max_link = tree.devices[1].link = {2.5, 4};
    tree.devices[2].max_link = tree.devices[3].max_link = tree.devices[3].link = {8, 4};
    EXPECT_EQ(to_slot(place_last(tree)).link.narrowest, (LinkState{8, 4}));
    EXPECT_THAT(tree_text(tree), HasSubstr("tunnel, rate unknown"));
    tree.tunnel_gbit_per_s = 40;
    EXPECT_THAT(tree_text(tree), HasSubstr("tunnel, 40 Gbit/s"));
    EXPECT_EQ(to_slot(place_last(tree)).path.back().tunnel_gbit_per_s, 40);
}

TEST(Links, TheX570UplinkHasFourLanesUnlessItShowsEight) {
    auto tree = chain("1022:1483 1022:57ad 1022:57a3 10de:2684");
    tree.devices[0].max_link = tree.devices[1].max_link = {16, 8};
    for (const auto& [now, best] : {std::pair(2U, 4U), {4U, 4U}, {8U, 8U}}) {
        tree.devices[1].link = {16, now};
        EXPECT_EQ(place_last(tree).hops.front().link.value_or(Link{}).best, (LinkState{16, best}));
    }
}

TEST(Links, GracesPlaceholderIsNoLink) {
    auto tree = chain("10de:22d1 10de:2e12");
    tree.devices[0].max_link = tree.devices[1].max_link = {2.5, 16};
    tree.devices[1].link = {2.5, 1};
    const auto slot = to_slot(place_last(tree));
    EXPECT_EQ(slot.attachment, Attachment::cpu);
    EXPECT_EQ(slot.link, results::SlotLink{});
    EXPECT_THAT(slot.notes, ElementsAre(HasSubstr("placeholder")));
}

TEST(Links, AnIdleRadeonGivesUpLanesWithoutBeingShort) {
    auto tree = chain("1022:14db 1002:1478 1002:1479 1002:73bf");
    tree.devices[0].max_link = tree.devices[1].max_link = {16, 16};
    tree.devices[1].link = {2.5, 1};
    EXPECT_THAT(tree_text(tree), HasSubstr("Gen4 x16, idling at Gen1 x1"));
    tree.devices[1].link = {16, 1};
    EXPECT_THAT(tree_text(tree), HasSubstr("Gen4 x1 of Gen4 x16 <- short"));
}

TEST(SlotNames, AreTheCardsOrItsPortsAndNotASwitchs) {
    auto tree = chain("1022:14db 10b5:8747 10b5:8747 10de:2684");
    tree.devices[0].slot_name = "PCIEX16";
    EXPECT_EQ(to_slot(place_last(tree)).name, "");
    tree.devices[3].slot_number = 7;
    EXPECT_EQ(to_slot(place_last(tree)).name, "Slot 7");
    tree.devices[2].slot_name = "GPU3";
    EXPECT_EQ(to_slot(place_last(tree)).name, "GPU3");
    tree.devices[0].id = "1b36:000c";
    EXPECT_EQ(to_slot(place_last(tree)).name, "");
}

TEST(Uplinks, AGpuSharesNothingWithItsOwnAudio) {
    auto tree = chain("1022:14db 1022:43f4 1022:43f5 1022:43f4 1022:43f5 10de:2684");
    const std::vector<std::string> gpus{"0000:05:00.0"};
    tree.devices.push_back({"0000:05:00.1", "10de:22ba", "0403", "0000:04:00.0"});
    EXPECT_TRUE(shared_uplinks(tree, gpus).empty());
    tree.devices.push_back({"0000:04:01.0", "1022:43f5", "0604", "0000:03:00.0"});
    tree.devices.push_back({"0000:06:00.0", "144d:a80a", "0108", "0000:04:01.0"});
    const auto uplinks = shared_uplinks(tree, gpus);
    ASSERT_EQ(uplinks.size(), 2U);
    EXPECT_EQ(uplinks[0].address, "0000:01:00.0");
    EXPECT_EQ(uplinks[1].address, "0000:03:00.0");
    EXPECT_THAT(uplinks[1].devices, ElementsAre("0000:05:00.0", "0000:06:00.0"));
    EXPECT_EQ(uplinks[1].gpus, gpus);
}

TEST(Uplinks, APchsPortsShareOneLinkButTheCpusAndAGuestsDoNot) {
    const std::vector<std::string> gpus{"0000:01:00.0", "0000:02:00.0"};
    for (const auto& [port, count] : {std::pair("8086:7a38", 1U), {"8086:a70d", 0U}, {"1b36:000c", 0U}}) {
        auto tree = chain(fmt::format("{} 10de:2684", port), "0000:00:1c.0");
        tree.devices.push_back({"0000:00:1d.0", port, "0604"});
        tree.devices.push_back({gpus[1], "10de:2684", "0300", "0000:00:1d.0"});
        const auto uplinks = shared_uplinks(tree, gpus);
        ASSERT_EQ(uplinks.size(), count) << port;
        EXPECT_TRUE(uplinks.empty() || uplinks[0].gpus == gpus);
    }
}

RC_GTEST_PROP(UplinkProperties, EachSwitchOfAnyTreeIsSharedByExactlyTheCardsBelowIt, ()) {
    struct FreePort {
        std::string address;
        std::vector<std::string> switches;  ///< above it
    };
    PciTree tree;
    std::vector<FreePort> ports;
    for (const char* address : {"0000:00:01.1", "0000:00:01.2"}) {
        tree.devices.push_back({address, "1022:14db", "0604"});
        ports.push_back({address});
    }
    std::vector<std::string> gpus;
    std::map<std::string, std::vector<std::string>> cards_below;
    for (int bus = 1; !ports.empty(); bus += 2) {
        auto port = ports.back();
        ports.pop_back();
        const auto address = fmt::format("0000:{:02x}:00.0", bus);
        if (port.switches.size() < 3 && *rc::gen::element(true, false)) {
            tree.devices.push_back({address, "10b5:8747", "0604", port.address});
            port.switches.push_back(address);
            for (auto device = *rc::gen::element(1, 2, 3); device > 0; --device) {
                ports.push_back({fmt::format("0000:{:02x}:{:02x}.0", bus + 1, device), port.switches});
                tree.devices.push_back({ports.back().address, "10b5:8747", "0604", address});
            }
            continue;
        }
        tree.devices.push_back({address, "10de:2684", "0300", port.address});
        tree.devices.push_back({fmt::format("0000:{:02x}:00.1", bus), "10de:22ba", "0403", port.address});
        gpus.push_back(address);
        for (const auto& above : port.switches) {
            cards_below[above].push_back(address);
        }
    }
    std::erase_if(cards_below, [](const auto& each) { return each.second.size() < 2; });
    const auto uplinks = shared_uplinks(tree, gpus);
    RC_ASSERT(uplinks.size() == cards_below.size());
    for (const auto& uplink : uplinks) {
        RC_ASSERT(uplink.devices == cards_below[uplink.address]);
    }
    std::set<std::string> labels;
    for (const auto& gpu : gpus) {
        labels.insert(to_slot(classify(tree, gpu)).label);
    }
    RC_ASSERT(labels.size() == gpus.size());
}

TEST(Labels, DifferBetweenSlotsButNotWithBusNumbers) {
    auto tree = chain("1022:14db 1022:43f4 1022:43f5 10de:2684", "0000:00:02.1");
    const auto label_with_port_at = [&](const char* address) {
        tree.devices[3].parent = tree.devices[2].address = address;
        return to_slot(place_last(tree)).label;
    };
    EXPECT_EQ(label_with_port_at("0000:02:04.0"), "chipset-02.1-04.0");
    EXPECT_EQ(label_with_port_at("0000:06:04.0"), "chipset-02.1-04.0");
    EXPECT_EQ(label_with_port_at("0000:02:08.0"), "chipset-02.1-08.0");
    EXPECT_EQ(to_slot(place_last(chain("1022:1483 10de:2684", "0000:40:01.1"))).label, "cpu-40:01.1");
}

TEST(DiscreteGpus, AreNotConsolesOrIntegratedOrEmulated) {
    const auto discrete = [](const PciTree& tree) { return is_discrete_gpu(tree, tree.devices.back()); };
    EXPECT_TRUE(discrete(chain("1022:14db 10de:2684")));
    EXPECT_TRUE(discrete(chain("1b36:000c 10de:2330")));
    for (const auto* ids : {"8086:a190 1a03:1150 1a03:2000", "8086:8d1e 102b:0536", "8086:244e 1002:515e",
                            "1022:14dd 1002:164e", "8086:46a6", "1234:1111", "1b36:000c 1af4:1050"}) {
        EXPECT_FALSE(discrete(chain(ids))) << ids;
    }
}

TEST(KnownIdTable, IsWellFormedAndNoRowHidesAnother) {
    for (const auto& row : known_ids()) {
        for (const auto range : split(row.devices, ' ')) {
            const auto ends = split(range, '-');
            EXPECT_LE(ends.size(), 2U) << range;
            EXPECT_LE(ends.front(), ends.back()) << range;
            for (const auto end : ends) {
                EXPECT_EQ(fmt::format("{:04x}", parse_integer<std::uint16_t>(end, 16).value_or(0)), end);
                EXPECT_EQ(look_up_id(fmt::format("{}:{}", row.vendor, end)).devices, row.devices) << range;
            }
        }
    }
}

}  // namespace
}  // namespace slotbench::topology
