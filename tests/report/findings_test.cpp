#include "slotbench/report/findings.hpp"

#include <gmock/gmock.h>

#include "slotbench/base/sizes.hpp"
#include "support/made_up_runs.hpp"

namespace slotbench::report {
namespace {

using ::testing::HasSubstr;
using testing::made_up_benchmark;
using testing::made_up_run;

/// The statement and evidence of the first finding with that code, or nothing.
std::string finding_among(const std::vector<analysis::Run>& runs, std::string_view code) {
    for (const auto& finding : group_findings(analysis::study_of(runs).at(0))) {
        if (finding.code == code) {
            return finding.statement + " " + finding.evidence;
        }
    }
    return "";
}

analysis::Run run_with(analysis::Run run, const std::vector<results::Benchmark>& more) {
    run.result.benchmarks.insert(run.result.benchmarks.end(), more.begin(), more.end());
    return run;
}

/// From 4 KiB, each size four times the last.
void give_curve(results::Benchmark& benchmark, const std::vector<double>& values, bool cold = false) {
    for (const double value : values) {
        benchmark.points.push_back(
            {.size_bytes = 4 * KiB << 2 * benchmark.points.size(), .value = value, .cold = cold});
    }
}

}  // namespace

TEST(Findings, GiveTheChipsetsCostInAllAndPerHop) {
    const std::vector runs{made_up_run(651.3), made_up_run(1572.6, 2)};
    EXPECT_THAT(finding_among(runs, "slot_cost"), HasSubstr("costs you 921 ns"));
    EXPECT_THAT(finding_among(runs, "chipset_cost"), HasSubstr("921 ns in all, or 461 ns per hop"));
    EXPECT_THAT(finding_among({made_up_run(650), made_up_run(1230, 1)}, "standing"),
                HasSubstr("level with 1, and lower than on 2, of the 5"));
}

TEST(Findings, DoNotBlameTheChipsetForASwitch) {
    std::vector runs{made_up_run(650), made_up_run(1500, 1)};
    runs[1].result.slot->switch_hops = 1;
    EXPECT_NE(finding_among(runs, "slot_cost"), "");
    EXPECT_EQ(finding_among(runs, "chipset_cost"), "");
}

TEST(Findings, BeginWithADegradedLinkAndCreditNothingOfItsRunToTheChipset) {
    for (const std::size_t degraded : {0, 1}) {
        std::vector runs{made_up_run(650), made_up_run(1500, 1)};
        runs[degraded].result.slot->link = {.load = {2.5, 1}, .best = {16, 4}};
        EXPECT_EQ(group_findings(analysis::study_of(runs).at(0)).at(0).code, "degraded_link");
        EXPECT_THAT(finding_among(runs, "slot_cost"), HasSubstr("a degraded link may be the cause"));
        EXPECT_EQ(finding_among(runs, "chipset_cost"), "");
        EXPECT_THAT(finding_among(runs, "standing"), ::testing::Not(HasSubstr("chipset")));
    }
}

TEST(Findings, NameNoCostWithinNoise) {
    const std::vector runs{made_up_run(650), made_up_run(652, 1)};
    EXPECT_EQ(finding_among(runs, "slot_cost"), "");
    EXPECT_THAT(finding_among(runs, "no_difference"), HasSubstr("cannot be told"));
}

TEST(Findings, SayWhetherTheCpuSideAgrees) {
    const auto verdict = [](double far_ns) {
        return finding_among({run_with(made_up_run(650), {made_up_benchmark("cpu-vram-latency", 600)}),
                              run_with(made_up_run(1220, 1), {made_up_benchmark("cpu-vram-latency", far_ns)})},
                             "cpu_probe");
    };
    EXPECT_THAT(verdict(1150), HasSubstr("CPU agrees"));
    EXPECT_THAT(verdict(610), HasSubstr("does not agree"));
}

TEST(Findings, NoticeAControlThatMoved) {
    EXPECT_THAT(finding_among({run_with(made_up_run(650), {made_up_benchmark("gpu-vram-latency", 300)}),
                               run_with(made_up_run(1220, 1), {made_up_benchmark("gpu-vram-latency", 360)})},
                              "control_moved"),
                HasSubstr("gpu-vram-latency is 20 % worse"));
}

TEST(Findings, TellWhetherHostMemoryIsCachedAndWhere) {
    const auto caching = [](const std::vector<double>& host, bool cold = false) {
        auto run = run_with(made_up_run(1200), {made_up_benchmark("gpu-vram-latency", 350)});
        give_curve(run.result.benchmarks[0], host, cold);
        give_curve(run.result.benchmarks[1], {30, 30, 150, 150, 150, 350});
        return finding_among({run}, "host_caching");
    };
    EXPECT_THAT(caching({30, 30, 196, 196, 196, 1200}),
                HasSubstr("caches host memory. Latency has a plateau at 30 ns from 4 KiB to 16 KiB, and at 196 ns"));
    EXPECT_THAT(caching({30, 30, 1200, 1200, 1200}), HasSubstr("far less of it than of VRAM"));
    EXPECT_THAT(caching({1190, 1200, 1200}), HasSubstr("does not cache"));
    EXPECT_EQ(caching({1190, 1200, 1200}, true), "");
    EXPECT_EQ(caching({}), "");
}

TEST(Findings, BlameThePlatformForSlowHitsOnlyWhereTheyAreHits) {
    const auto hits = [](double gb_per_s, const std::vector<double>& curve) {
        auto run = run_with(made_up_run(1200), {made_up_benchmark("gpu-host-bandwidth", gb_per_s, "GB/s"),
                                                made_up_benchmark("gpu-vram-bandwidth", 1000, "GB/s")});
        give_curve(run.result.benchmarks[0], curve);
        return finding_among({run}, "hit_bandwidth");
    };
    EXPECT_THAT(hits(25, {30, 30}), HasSubstr("The platform holds"));
    EXPECT_THAT(hits(900, {30, 30}), HasSubstr("is read at full speed"));
    EXPECT_THAT(hits(25, {}), HasSubstr("Either"));
    EXPECT_EQ(hits(25, {1200, 1200}), "");
}

TEST(Findings, SetUploadsAgainstThePathAndTheCard) {
    auto run = run_with(made_up_run(1200, 1),
                        {made_up_benchmark("upload-cpu", 2, "GB/s"), made_up_benchmark("upload-dma", 3.2, "GB/s")});
    EXPECT_THAT(finding_among({run}, "upload"), HasSubstr("Uploads take 335.5 ms per GiB. upload-dma"));
    run.result.slot->link = {.best = {16, 16}, .card_max = {16, 16}, .narrowest = {8, 4}};
    EXPECT_THAT(finding_among({run}, "upload"),
                HasSubstr("Gen3 x4 link takes about 317.2 ms, and the card's own link 39.7 ms"));
}

TEST(Findings, AreNotDrawnFromAResultThatCrossedNoLink) {
    auto run = made_up_run(90);
    EXPECT_THAT(finding_among({run}, "standing"), HasSubstr("published boards"));
    run.result.device->crosses_pcie = false;
    EXPECT_TRUE(group_findings(analysis::study_of({&run, 1}).at(0)).empty());
}

}  // namespace slotbench::report
