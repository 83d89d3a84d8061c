#include "slotbench/host/perf_events.hpp"

#include <gmock/gmock.h>

#include "slotbench/base/error.hpp"
#include "support/temporary_folder.hpp"

namespace slotbench::host {
namespace {

class FakePmus : public ::testing::Test {
protected:
    void add(const std::string& name, const std::string& type, const std::string& event, const std::string& umask) {
        const auto folder = Path("bus/event_source/devices") / name;
        sysfs_.write(folder / "type", type + "\n");
        sysfs_.write(folder / "cpumask", "0,8-9\n");
        sysfs_.write(folder / "format/event", event + "\n");
        sysfs_.write(folder / "format/umask", umask + "\n");
    }
    std::vector<EncodedEvent> encode(const std::string& event) {
        return encode_event(parse_event_name(event), sysfs_.path());
    }
    void expect_unsupported(const std::string& event, const std::string& cause) {
        EXPECT_THAT([&] { encode(event); }, ::testing::ThrowsMessage<Unsupported>(::testing::HasSubstr(cause)));
    }

private:
    testing::TemporaryFolder sysfs_;
};

TEST_F(FakePmus, Family15hProbesAreConfig0xFEC) {
    add("amd_nb", "9", "config:0-7,32-35", "config:8-15");
    const auto cpu = parse_cpu_model("vendor_id\t: AuthenticAMD\ncpu family\t: 21\nmodel\t\t: 2\nmodel name\t: FX\n");
    const auto events = encode(known_probe_event(cpu).value_or(""));
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].type, 9U);
    EXPECT_EQ(events[0].config[0], 0x0fecU);
    EXPECT_THAT(events[0].cpus, ::testing::ElementsAre(0, 8, 9));
}

TEST_F(FakePmus, BitsFollowTheFormatFolder) {
    add("amd_df", "11", "config:0-7,32-37", "config1:8-15,24-27");
    const auto events = encode("amd_df/event=0x81f,umask=0xffe,config2=7/");
    EXPECT_THAT(events.at(0).config, ::testing::ElementsAre(0x8'0000'001fU, 0x0f00'fe00U, 7U));
}

TEST_F(FakePmus, EveryNumberedBoxIsCounted) {
    add("uncore_cha_0", "20", "config:0-7", "config:8-15,32-63");
    add("uncore_cha_1", "21", "config:0-7", "config:8-15,32-63");
    add("uncore_cha_free", "22", "config:0-7", "config:8-15");
    const auto events = encode(known_probe_event({"GenuineIntel", 6, 0x8f}).value_or(""));
    ASSERT_EQ(events.size(), 2U);
    EXPECT_EQ(events[1].type, 21U);
    EXPECT_EQ(events[1].config[0], 0x00c0'01ff'0000'0435U);
}

TEST_F(FakePmus, WhatIsMissingIsNamed) {
    add("amd_nb", "9", "config:0-7", "config:8-15");
    expect_unsupported("uncore_arb/event=1/", "no PMU named uncore_arb");
    expect_unsupported("amd_nb/edge/", "no usable term 'edge'");
    expect_unsupported("amd_nb/event=0x1ec/", "does not fit");
}

TEST(ProbeEvents, AnEventIsNeverBorrowedForAnotherGeneration) {
    EXPECT_EQ(known_probe_event({"AuthenticAMD", 0x19, 0x61}), std::nullopt);
    EXPECT_EQ(known_probe_event({"GenuineIntel", 6, 0xc6}), std::nullopt);
}

TEST(ProbeEvents, MalformedNamesAreBadInput) {
    for (const char* text :
         {"", "amd_nb", "amd_nb/event=1", "../x/event=1/", "a//", "a/event=x/", "a/e=1=2/", "a/e=1/u"}) {
        EXPECT_THROW(parse_event_name(text), Error) << text;
    }
}

}  // namespace
}  // namespace slotbench::host
