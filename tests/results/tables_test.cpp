#include <gtest/gtest.h>

#include <set>

#include "slotbench/results/benchmark_table.hpp"
#include "slotbench/results/json.hpp"

namespace slotbench::results {
namespace {

TEST(BenchmarkTable, NamesAndPlacesOnThePageAreUnique) {
    std::set<std::string_view> names;
    std::set<int> places;
    for (const auto& spec : benchmark_table()) {
        EXPECT_TRUE(names.insert(spec.name).second) << spec.name;
        EXPECT_TRUE(places.insert(spec.page_order).second) << spec.name;
    }
}

TEST(BenchmarkTable, AControlLeavesTheLinkAloneAndACounterpartGoesTheSameWay) {
    for (const auto& spec : benchmark_table()) {
        if (!spec.control.empty()) {
            EXPECT_EQ(spec_of(spec.control).link_use, LinkUse::none) << spec.name;
            EXPECT_EQ(spec_of(spec.control).unit, spec.unit) << spec.name;
        }
        if (!spec.cpu_counterpart.empty()) {
            EXPECT_EQ(spec_of(spec.cpu_counterpart).family, spec.family) << spec.name;
        }
    }
}

TEST(BenchmarkTable, NothingIsGuessedFromAnUnknownName) {
    EXPECT_EQ(spec_of("gpu-vram-future").link_use, LinkUse::one_way);
    EXPECT_EQ(spec_of("upload-future").family, Family::none);
}

TEST(Severity, ComesFromTheTableUnlessTheFileStatesIt) {
    const auto result = from_json(R"({"schema_version": 1, "benchmarks": [], "warnings": [
        {"code": "data_errors"}, {"code": "chipset_lanes"}, {"code": "from_a_later_release"},
        {"code": "link_narrow", "severity": "fault"}]})");
    EXPECT_EQ(result.warnings.at(0).severity, Severity::fault);
    EXPECT_EQ(result.warnings.at(1).severity, Severity::note);
    EXPECT_EQ(result.warnings.at(2).severity, Severity::warning);
    EXPECT_EQ(result.warnings.at(3).severity, Severity::fault);
}

TEST(Severity, AnUnreliableWarningReachesItsBenchmarkOrTheWholeRun) {
    Result result;
    const Benchmark doubted{.warnings = {{"messages_split", ""}, {"faster_than_link", ""}}};
    const Benchmark sound{.warnings = {{"messages_split", ""}}};
    ASSERT_NE(result.doubt(doubted), nullptr);
    EXPECT_EQ(result.doubt(doubted)->code, "faster_than_link");
    EXPECT_EQ(result.doubt(sound), nullptr);
    result.warnings.push_back({"unstable", ""});
    EXPECT_NE(result.doubt(sound), nullptr);
}

}  // namespace
}  // namespace slotbench::results
