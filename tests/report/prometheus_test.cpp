#include <gmock/gmock.h>

#include "slotbench/report/exports.hpp"
#include "support/made_up_runs.hpp"

namespace slotbench::report {
namespace {

using results::Verdict;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr auto first_gpu = "0000:01:00.0";

analysis::Run run_on(const std::string& day, double latency_ns) {
    auto run = testing::made_up_run(latency_ns);
    run.result.time = "1970-01-" + day + "T00:00:00Z";
    return run;
}

/// A GPU's part in a check, in which it was not opened.
analysis::Run verdict_on(const std::string& day, const std::string& address, Verdict verdict) {
    auto run = run_on(day, 0);
    run.result.benchmarks.clear();
    run.result.device = results::Device{.address = address};
    run.verdict = verdict;
    return run;
}

std::string metrics_of(const std::vector<analysis::Run>& runs) {
    return prometheus_report({.runs = runs});
}

TEST(Prometheus, OnlyTheNewestRunOfAGpuCounts) {
    auto oldest = run_on("01", 900);
    oldest.result.warnings.push_back({"link_narrow"});
    const auto text = metrics_of({run_on("02", 800), run_on("03", 700), oldest});
    EXPECT_THAT(text, HasSubstr("gauge\nslotbench_latency_seconds{machine=\"one\",address=\"0000:01:00.0\","
                                "benchmark=\"gpu-host-latency\"} 7e-07\n#"));
    EXPECT_THAT(text, HasSubstr("slotbench_run_timestamp_seconds{machine=\"one\",address=\"0000:01:00.0\"} 172800\n"));
    EXPECT_THAT(text, Not(HasSubstr("link_narrow")));
}

TEST(Prometheus, AnUnreliableFigureIsNamedAndNoOlderOneTakesItsPlace) {
    auto doubted = run_on("02", 3000);
    doubted.result.benchmarks[0].warnings.push_back({"faster_than_link"});
    const auto text = metrics_of({run_on("01", 700), doubted});
    EXPECT_THAT(text, Not(HasSubstr("slotbench_latency_seconds")));
    EXPECT_THAT(text, HasSubstr(R"(benchmark="gpu-host-latency",code="faster_than_link"} 1)"));
}

TEST(Prometheus, AGpuThatHasSinceDiedHasAVerdictAndNoFigures) {
    const auto text = metrics_of({run_on("01", 700), verdict_on("02", first_gpu, Verdict::fault)});
    EXPECT_THAT(text, HasSubstr(R"(slotbench_gpu_verdict{machine="one",address="0000:01:00.0",verdict="fault"} 1)"));
    EXPECT_THAT(text, HasSubstr(R"(slotbench_gpu_verdict{machine="one",address="0000:01:00.0",verdict="ok"} 0)"));
    EXPECT_THAT(text, Not(HasSubstr("slotbench_latency_seconds")));
}

TEST(Prometheus, AFaultStaysUntilThatGpuIsCheckedAgain) {
    std::vector runs{verdict_on("01", first_gpu, Verdict::fault), verdict_on("02", "0000:02:00.0", Verdict::ok),
                     run_on("02", 700)};
    EXPECT_THAT(metrics_of(runs), HasSubstr(R"(01:00.0",verdict="fault"} 1)"));
    runs.push_back(verdict_on("03", first_gpu, Verdict::ok));
    EXPECT_THAT(metrics_of(runs), Not(HasSubstr(R"(verdict="fault"} 1)")));
}

TEST(Prometheus, PublishedFiguresAreNoMachinesMetrics) {
    auto run = run_on("01", 700);
    run.result.source = results::Source::published;
    EXPECT_EQ(metrics_of({run}), "");
}

}  // namespace
}  // namespace slotbench::report
